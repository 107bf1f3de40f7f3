package dev.escrow.cli;

import dev.escrow.admin.Admin;
import dev.escrow.admin.Printable;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * A command that may destroy data. It shows a plan, asks unless told not to, and applies that plan.
 */
abstract class Destructive extends Subcommand {
  @Option(names = "--dry-run", description = "Say what would happen, and write nothing.")
  private boolean dryRun;

  @Option(names = "--yes", description = "Do not ask first.")
  private boolean confirmed;

  @Mixin private final Patience patience = new Patience();

  /** What the command has resolved to do. Both steps print their results. */
  interface Steps {
    Exit preview();

    /** After a preview, it does only what that showed. */
    Exit apply();
  }

  abstract Steps plan(Admin admin);

  /** Whether to ask, given the other options. */
  boolean destroys() {
    return true;
  }

  /** Steps whose preview and application print the same kind of result. */
  static <R> Steps steps(
      Supplier<CompletableFuture<R>> preview,
      Supplier<CompletableFuture<R>> apply,
      BiFunction<R, Boolean, Exit> print) {
    return new Steps() {
      @Override
      public Exit preview() {
        return print.apply(preview.get().join(), true);
      }

      @Override
      public Exit apply() {
        return print.apply(apply.get().join(), false);
      }
    };
  }

  @Override
  Exit run() throws IOException {
    Steps steps = plan(admin(patience::applyTo));
    if (dryRun) {
      return steps.preview();
    }
    if (destroys() && !confirmed) {
      terminal().preview(true);
      Exit foreseen = steps.preview();
      terminal().preview(false);
      if (foreseen == Exit.NOT_FOUND) {
        return foreseen;
      }
      String table = Printable.quote(connection().table());
      if (!terminal().confirms("This cannot be undone in table " + table + ".")) {
        terminal().error("not confirmed, so nothing changed; a script can give --yes");
        return Exit.REFUSED;
      }
    }
    return steps.apply();
  }
}
