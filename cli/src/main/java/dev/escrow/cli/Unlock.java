package dev.escrow.cli;

import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
import dev.escrow.admin.UnlockPlan;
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
  Steps plan(Admin admin) {
    UnlockPlan plan = admin.planUnlock(profile.id(), force).join();
    return steps(
        plan::preview, plan::apply, (how, dry) -> print(how, Render.text(plan.holder()), dry));
  }

  private Exit print(Unlocked how, String server, boolean dry) {
    ProfileId id = profile.id();
    if (how == Unlocked.NOT_FOUND) {
      return notFound("profile " + id);
    }
    String holder = force ? server + ", with any unsaved updates" : "dead server " + server;
    String fate =
        switch (how) {
          case RELEASED -> dry ? "its holder would be asked to let go" : "its holder has let go";
          case TAKEN -> "the lock " + (dry ? "would be" : "was") + " taken from " + holder;
          case CHANGED -> "refused: it has been locked anew meanwhile";
          default -> "not locked";
        };
    terminal()
        .result(Render.json(id).put("result", how.name()).put("dryRun", dry), id + ": " + fate);
    return how == Unlocked.CHANGED ? Exit.REFUSED : Exit.DONE;
  }
}
