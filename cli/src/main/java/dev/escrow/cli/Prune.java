package dev.escrow.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Pruning;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "prune",
    description = "Deletes old ledger records and checkpoints, and what dead servers left.")
final class Prune extends Destructive {
  @Option(
      names = "--older-than-days",
      required = true,
      paramLabel = "DAYS",
      description = "At least 7. The id of a pruned transaction can commit again.")
  private int days;

  @Override
  Steps plan(Admin admin) {
    Duration age = Duration.ofDays(days);
    return steps(() -> admin.dryRun().prune(age), () -> admin.prune(age), this::print);
  }

  private Exit print(Pruning done, boolean dry) {
    ObjectNode json =
        Render.object()
            .put("transactions", done.transactions())
            .put("stillNeeded", done.stillNeeded())
            .put("leftovers", done.leftovers())
            .put("emptyProfiles", done.emptyProfiles())
            .put("checkpoints", done.checkpoints())
            .put("dryRun", dry);
    String deleted = dry ? " to delete" : " deleted";
    List<List<String>> rows =
        List.of(
            List.of("old transactions" + deleted, "" + done.transactions()),
            List.of("old transactions still needed", "" + done.stillNeeded()),
            List.of("leftovers" + (dry ? " to clear" : " cleared"), "" + done.leftovers()),
            List.of("tombstones and empty heads" + deleted, "" + done.emptyProfiles()),
            List.of("checkpoints" + deleted, "" + done.checkpoints()));
    terminal().result(json, Terminal.table(rows));
    return Exit.DONE;
  }
}
