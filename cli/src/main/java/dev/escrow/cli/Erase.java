package dev.escrow.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Erasure;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "erase", description = "Erases a profile or an owner, and redacts the ledger.")
final class Erase extends Destructive {
  @Mixin private final Subject subject = new Subject();

  @Override
  Exit apply(Admin admin, boolean dry) {
    ProfileId profile = subject.profile();
    Erasure done =
        (profile != null ? admin.erase(profile) : admin.eraseOwner(requireNonNull(subject.owner)))
            .join();
    if (done.foundNothing() && done.unreadable() == 0) {
      return notFound("trace of " + subject);
    }
    ObjectNode json = Render.object();
    done.erased().stream().map(Render::json).forEach(json.putArray("erased")::add);
    done.disowned().stream().map(Render::json).forEach(json.putArray("disowned")::add);
    json.put("redacted", done.redacted()).put("unreadable", done.unreadable()).put("dryRun", dry);
    List<String> lines = new ArrayList<>();
    done.erased().forEach(id -> lines.add((dry ? "Would erase " : "Erased ") + id));
    done.disowned()
        .forEach(id -> lines.add((dry ? "Would take" : "Took") + " the owner off " + id));
    lines.add("Ledger records " + (dry ? "to redact: " : "redacted: ") + done.redacted());
    terminal().result(json, lines);
    if (done.unreadable() > 0) {
      terminal().error("records that could not be searched: " + done.unreadable() + "; run check");
      return Exit.PROBLEMS;
    }
    return Exit.DONE;
  }
}
