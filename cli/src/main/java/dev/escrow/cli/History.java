package dev.escrow.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
import dev.escrow.admin.HistoryPage;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.Printable;
import dev.escrow.admin.Trail;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "history", description = "Lists a profile's transactions, newest first.")
final class History extends Subcommand {
  private static final String PRUNED = "Older ones have been pruned, except receipts.";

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

  @Option(
      names = "--find",
      paramLabel = "TEXT",
      description = "Only those that mention it, such as an item's id. Mail too.")
  private @Nullable String text;

  @Option(names = "--follow", description = "With --find: follow it from owner to owner.")
  private boolean follow;

  @Override
  Exit run() {
    if (text == null ? follow : (inbox || cursor != null)) {
      throw new IllegalArgumentException(
          "--follow needs --find, which takes no --inbox or --cursor");
    }
    return text == null ? list() : find(text);
  }

  private Exit find(String wanted) {
    ProfileId id = profile.id();
    Trail trail = (follow ? admin().follow(id, wanted) : admin().find(id, wanted)).join();
    ObjectNode json = Render.object();
    trail.entries().stream().map(Render::json).forEach(json.putArray("entries")::add);
    json.put("unsearched", trail.unsearched())
        .put("pruned", trail.pruned())
        .put("truncated", trail.truncated());
    List<String> lines = table(trail.entries(), party -> true);
    if (trail.unsearched() > 0) {
      lines.add("Not searched, because their changes were not kept: " + trail.unsearched());
    }
    if (trail.pruned()) {
      lines.add(PRUNED);
    }
    if (trail.truncated()) {
      lines.add("There are more than a search takes. Give a text that fewer things have.");
    }
    terminal().result(json, lines);
    return trail.entries().isEmpty()
        ? notFound("transaction of " + id + " that mentions " + Printable.quote(wanted))
        : Exit.DONE;
  }

  private Exit list() {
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
    List<String> lines = table(page.entries(), this::isSubject);
    page.next().ifPresent(next -> lines.add("For older ones, add: --cursor '" + next + "'"));
    if (page.pruned()) {
      lines.add(PRUNED);
    }
    return lines;
  }

  /** A row for each entry, and under it the changes of these parties. */
  private List<String> table(List<LedgerEntry> entries, Predicate<LedgerEntry.Party> shown) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("TIME", "KIND", "ID", "WITH", "MEMO"));
    for (LedgerEntry entry : entries) {
      rows.add(
          List.of(
              Render.time(entry),
              Render.words(entry.kind()),
              Render.text(entry.id()),
              others(entry),
              Render.text(entry.memo())));
    }
    List<String> aligned = Terminal.table(rows);
    List<String> lines = new ArrayList<>(aligned.subList(0, 1));
    for (int at = 0; at < entries.size(); at++) {
      lines.add(aligned.get(at + 1));
      entries.get(at).parties().stream()
          .filter(shown)
          .map(RenderChanges::lines)
          .forEach(lines::addAll);
    }
    return lines;
  }

  private boolean isSubject(LedgerEntry.Party party) {
    return party.inbox() == inbox && party.profile().equals(Optional.of(profile.id()));
  }

  private String others(LedgerEntry entry) {
    List<String> others =
        entry.parties().stream().filter(it -> !isSubject(it)).map(Render::party).toList();
    return others.isEmpty() ? "-" : String.join(", ", others);
  }
}
