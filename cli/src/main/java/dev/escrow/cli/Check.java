package dev.escrow.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Finding;
import dev.escrow.admin.TableRestore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "check", description = "Finds dead locks, bad chunks and split trades.")
final class Check extends Subcommand {
  @Option(names = "--repair", description = "Mend what is safe to mend while servers run.")
  private boolean repair;

  @Option(
      names = "--backup-time",
      paramLabel = "TIME",
      description = "Of a restored backup that is over six days old, as 2030-01-04T18:00:00Z.")
  private @Nullable Instant backupTime;

  @Option(
      names = "--quantity",
      paramLabel = "PATH",
      description = "A number, such as /coins, that a split trade may move by its difference.")
  private List<String> quantities = new ArrayList<>();

  @Mixin private final Patience patience = new Patience();
  private long repaired;
  private long left;

  @Override
  Exit run() {
    Admin admin = admin(patience::applyTo);
    TableRestore restore = new TableRestore(Optional.ofNullable(backupTime), quantities);
    long items =
        (repair ? admin.repair(restore, this::print) : admin.check(restore, this::print)).join();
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
            "%-22s  %-10s  %s"
                .formatted(Render.words(finding.kind()), state, finding.description()));
  }
}
