package dev.escrow.cli;

import dev.escrow.admin.Admin;
import dev.escrow.internal.text.Texts;
import java.io.IOException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that may destroy data. It shows a dry run and asks, unless told not to. */
abstract class Destructive extends Subcommand {
  @Option(names = "--dry-run", description = "Say what would happen, and write nothing.")
  private boolean dryRun;

  @Option(names = "--yes", description = "Do not ask first.")
  private boolean confirmed;

  @Mixin private final Patience patience = new Patience();

  abstract Exit apply(Admin admin, boolean dry);

  /** Whether to ask, given the other options. */
  boolean destroys() {
    return true;
  }

  @Override
  Exit run() throws IOException {
    Admin admin = admin(patience::applyTo);
    if (dryRun) {
      return apply(admin.dryRun(), true);
    }
    if (destroys() && !confirmed) {
      terminal().preview(true);
      Exit foreseen = apply(admin.dryRun(), true);
      terminal().preview(false);
      if (foreseen == Exit.NOT_FOUND) {
        return foreseen;
      }
      String table = Texts.quote(connection().table());
      if (!terminal().confirms("This cannot be undone in table " + table + ".")) {
        terminal().error("not confirmed, so nothing changed; a script can give --yes");
        return Exit.REFUSED;
      }
    }
    return apply(admin, false);
  }
}
