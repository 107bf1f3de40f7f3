package dev.escrow.cli;

import static java.util.Objects.requireNonNull;

import dev.escrow.Timings;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Printable;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** What every command has. */
abstract class Subcommand implements Callable<Integer> {
  /** A page of a scan is a megabyte, and signing in takes a while too. */
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(30);

  @ParentCommand private @Nullable Main main;

  abstract Exit run() throws IOException;

  @Override
  public final Integer call() throws IOException {
    return run().code;
  }

  final Terminal terminal() {
    return requireNonNull(main).terminal;
  }

  final Connection connection() {
    return requireNonNull(main).connection;
  }

  final Admin admin() {
    return admin(UnaryOperator.identity());
  }

  final Admin admin(UnaryOperator<Timings> timings) {
    return Admin.on(connection().open())
        .timings(timings.apply(Timings.defaults().withRequestTimeout(REQUEST_TIMEOUT)))
        .scanRate(connection().scanRate())
        .onProgress(terminal()::progress)
        .build();
  }

  final Exit notFound(String what) {
    terminal().error("found no " + what + " in table " + Printable.quote(connection().table()));
    return Exit.NOT_FOUND;
  }
}
