package dev.escrow.cli;

import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Unlocked;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "unlock", description = "Asks a profile's holder to save and let go.")
final class Unlock extends Destructive {
  @Mixin private final ProfileName profile = new ProfileName();

  @Option(names = "--force", description = "Take the lock at once. Unsaved updates are lost.")
  private boolean force;

  @Override
  boolean destroys() {
    return force;
  }

  @Override
  Exit apply(Admin admin, boolean dry) {
    ProfileId id = profile.id();
    Unlocked how = admin.unlock(id, force).join();
    if (how == Unlocked.NOT_FOUND) {
      return notFound("profile " + id);
    }
    String holder = force ? "its holder, with any unsaved updates" : "a dead server";
    String fate =
        switch (how) {
          case RELEASED -> dry ? "its holder would be asked to let go" : "its holder has let go";
          case TAKEN -> "the lock " + (dry ? "would be" : "was") + " taken from " + holder;
          default -> "not locked";
        };
    terminal()
        .result(Render.json(id).put("result", how.name()).put("dryRun", dry), id + ": " + fate);
    return Exit.DONE;
  }
}
