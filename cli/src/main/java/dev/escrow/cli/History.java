package dev.escrow.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
import dev.escrow.admin.HistoryPage;
import dev.escrow.admin.LedgerEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "history", description = "Lists a profile's transactions, newest first.")
final class History extends Subcommand {
  @Mixin private final ProfileName profile = new ProfileName();

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Up to 1000. Default: ${DEFAULT-VALUE}.")
  private int limit = 20;

  @Option(names = "--cursor", paramLabel = "TEXT", description = "Where the page before ended.")
  private @Nullable String cursor;

  @Option(names = "--inbox", description = "List the mail that it was sent and has claimed.")
  private boolean inbox;

  @Override
  Exit run() {
    Admin admin = admin();
    ProfileId id = profile.id();
    HistoryPage page =
        (inbox ? admin.inboxHistory(id, limit, cursor) : admin.history(id, limit, cursor)).join();
    if (page.entries().isEmpty() && admin.show(id).join().isEmpty()) {
      return notFound("profile " + id);
    }
    ObjectNode json = Render.object();
    page.entries().stream().map(Render::json).forEach(json.putArray("entries")::add);
    json.put("next", page.next().orElse(null)).put("pruned", page.pruned());
    terminal().result(json, lines(page));
    return Exit.DONE;
  }

  private List<String> lines(HistoryPage page) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("TIME", "KIND", "ID", "WITH", "MEMO"));
    for (LedgerEntry entry : page.entries()) {
      rows.add(
          List.of(
              Render.time(entry),
              Render.words(entry.kind()),
              Render.text(entry.id()),
              others(entry),
              Render.text(entry.memo())));
    }
    List<String> lines = new ArrayList<>(Terminal.table(rows));
    page.next().ifPresent(next -> lines.add("For older ones, add: --cursor '" + next + "'"));
    if (page.pruned()) {
      lines.add("Older ones have been pruned, except receipts.");
    }
    return lines;
  }

  private String others(LedgerEntry entry) {
    List<String> others =
        entry.parties().stream()
            .filter(it -> it.inbox() != inbox || !it.profile().equals(Optional.of(profile.id())))
            .map(Render::party)
            .toList();
    return others.isEmpty() ? "-" : String.join(", ", others);
  }
}
