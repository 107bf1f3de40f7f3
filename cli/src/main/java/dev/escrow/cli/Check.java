package dev.escrow.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Finding;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "check", description = "Finds dead locks, dangling pendings and bad chunks.")
final class Check extends Subcommand {
  @Option(names = "--repair", description = "Mend what is safe to mend while servers run.")
  private boolean repair;

  @Mixin private final Patience patience = new Patience();
  private long repaired;
  private long left;

  @Override
  Exit run() {
    Admin admin = admin(patience::applyTo);
    long items = (repair ? admin.repair(this::print) : admin.check(this::print)).join();
    terminal()
        .result(
            Render.object().put("items", items).put("repaired", repaired).put("left", left),
            String.format(
                Locale.ROOT, "Checked %,d items: %,d repaired, %,d left", items, repaired, left));
    return left == 0 ? Exit.DONE : Exit.PROBLEMS;
  }

  private void print(Finding finding) {
    boolean repairable = finding.kind().repairable();
    boolean mended = repair && repairable;
    repaired += mended ? 1 : 0;
    left += mended ? 0 : 1;
    ObjectNode json = finding.profile().map(Render::json).orElse(Render.object());
    json.put("kind", finding.kind().name())
        .put("description", finding.description())
        .put("repairable", repairable)
        .put("repaired", mended);
    String state = mended ? "repaired" : repairable ? "repairable" : "needs you";
    terminal()
        .result(
            json,
            "%-18s  %-10s  %s"
                .formatted(Render.words(finding.kind()), state, finding.description()));
  }
}
