package dev.escrow.examples.tablecheck;

import dev.escrow.storage.Storage;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One run of the checks, which cleans up however it ends. */
final class TableCheck {
  private static final Duration SETTLE = Duration.ofSeconds(2);

  private final UUID id = UUID.randomUUID();
  private final Scratch scratch;
  private final PrintWriter out;
  private @Nullable Boolean clean;

  TableCheck(Storage table, PrintWriter out) {
    this.scratch = new Scratch(table, id);
    this.out = out;
  }

  /** Returns whether no check failed and nothing is left in the table. It blocks. */
  boolean run() {
    boolean mayScan = scratch.tableIsEmpty();
    say("This run writes only to partition keys that start with " + scratch.prefix());
    say("If it is killed before it can delete them, run it again with --clean-up " + id);
    if (!mayScan) {
      say("The table holds other data, so nothing will scan it. Use an empty one for every check.");
    }
    Results results = new Results(out);
    Runtime.getRuntime().addShutdownHook(new Thread(this::cleanUp));
    try {
      ContractRun.run(() -> scratch.newNamespace(mayScan), results);
      CrashRun.run(() -> scratch.newNamespace(false), results);
      say(results.toString());
    } finally {
      cleanUp();
    }
    return cleanUp() && !results.anyFailed();
  }

  /** Runs once. A second caller, such as the shutdown hook, waits for the first. */
  private synchronized boolean cleanUp() {
    if (clean == null) {
      say("Cleaning up.");
      try {
        scratch.cleanUp(SETTLE);
        clean = true;
        say("Everything that this run wrote is deleted.");
      } catch (InterruptedException | RuntimeException e) {
        clean = false;
        say("Cleaning up failed: " + e + "\nRun this again with --clean-up " + id);
      }
    }
    return clean;
  }

  private void say(String line) {
    out.println(line);
    out.flush();
  }
}
