package dev.escrow.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Erasure;
import dev.escrow.admin.ErasurePlan;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "erase", description = "Erases a profile or an owner, and redacts the ledger.")
final class Erase extends Destructive {
  @Mixin private final Subject subject = new Subject();

  @Override
  Steps plan(Admin admin) {
    ProfileId profile = subject.profile();
    ErasurePlan plan =
        (profile != null ? admin.planErase(profile) : admin.planEraseOwner(subject.owner())).join();
    return steps(plan::preview, plan::apply, this::print);
  }

  private Exit print(Erasure done, boolean dry) {
    if (done.foundNothing() && done.unreadable() == 0) {
      return notFound("trace of " + subject);
    }
    ObjectNode json = Render.object();
    done.erased().stream().map(Render::json).forEach(json.putArray("erased")::add);
    done.disowned().stream().map(Render::json).forEach(json.putArray("disowned")::add);
    done.locked().stream().map(Render::json).forEach(json.putArray("locked")::add);
    done.changed().stream().map(Render::json).forEach(json.putArray("changed")::add);
    json.put("redacted", done.redacted()).put("unreadable", done.unreadable()).put("dryRun", dry);
    List<String> lines = new ArrayList<>();
    done.erased().forEach(id -> lines.add((dry ? "Would erase " : "Erased ") + id));
    done.disowned()
        .forEach(id -> lines.add((dry ? "Would take" : "Took") + " the owner off " + id));
    done.locked().forEach(id -> lines.add("Left " + id + ": its holder will not let go"));
    done.changed().forEach(id -> lines.add("Left " + id + ": it has changed meanwhile"));
    lines.add("Ledger records " + (dry ? "to redact: " : "redacted: ") + done.redacted());
    terminal().result(json, lines);
    if (done.unreadable() > 0) {
      terminal().error("records that could not be searched: " + done.unreadable() + "; run check");
    }
    if (done.unfinished()) {
      terminal().error("the erasure is not complete; run it again");
      return Exit.REFUSED;
    }
    return done.unreadable() > 0 ? Exit.PROBLEMS : Exit.DONE;
  }
}
