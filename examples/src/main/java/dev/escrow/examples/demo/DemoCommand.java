package dev.escrow.examples.demo;

import static java.util.Objects.requireNonNull;

import dev.escrow.examples.audit.Auditor;
import dev.escrow.examples.backend.Backend;
import dev.escrow.examples.backend.BackendOptions;
import dev.escrow.examples.backend.Sandbox;
import dev.escrow.storage.Storage;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Tells the story on the chosen database, and leaves nothing in it. Runs on the calling thread. */
@Command(
    name = "demo",
    description = "Trades, crashes and recoveries, then an audit.",
    sortOptions = false)
public final class DemoCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;
  @Mixin BackendOptions options = new BackendOptions();

  @Override
  public Integer call() {
    CommandLine command = requireNonNull(spec).commandLine();
    try (Backend backend = options.open(command)) {
      command.getOut().println("Escrow's trading demo, on " + backend.name() + ".");
      return play(backend.storage(), command.getOut());
    }
  }

  /** Returns the exit code. */
  static int play(Storage table, PrintWriter out) {
    try (Sandbox storage = new Sandbox(table);
        Auditor auditor = new Auditor(storage, Story.WORLD);
        Story story = new Story(storage, new Narrator(out, auditor))) {
      return story.play() ? 0 : 1;
    }
  }
}
