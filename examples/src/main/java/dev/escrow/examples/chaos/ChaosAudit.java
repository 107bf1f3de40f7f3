package dev.escrow.examples.chaos;

import dev.escrow.examples.audit.Auditor;
import dev.escrow.examples.audit.Census;
import dev.escrow.examples.audit.World;
import dev.escrow.examples.backend.GameServer;
import dev.escrow.storage.Item;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Compares storage with what the servers said, once they are all dead. Equal totals would miss a
 * trade that vanished whole, so it also replays the journal's trades and checks every account.
 */
final class ChaosAudit {
  private static final int LOOKUPS_AT_ONCE = 200;
  private static final int PROBLEMS_SHOWN = 20;

  private final Storage storage;
  private final World world;
  private final Books books;
  private final List<String> problems = new ArrayList<>();

  ChaosAudit(Storage storage, World world, Books books) {
    this.storage = storage;
    this.world = world;
    this.books = books;
  }

  /** Recovers, prints the findings, and says whether all is well. This blocks. */
  boolean report(PrintWriter out) {
    List<Books.Trade> trades = books.trades();
    Set<String> committed = recoverAndLookUp(trades);
    Census census;
    try (Auditor auditor = new Auditor(storage, world)) {
      census = auditor.census();
    }
    problems.addAll(census.differencesFrom(world.total()));
    trades.forEach(trade -> checkAnswers(trade, committed.contains(trade.id())));
    checkAccounts(trades.stream().filter(trade -> committed.contains(trade.id())).toList(), census);

    List<Books.Trade> cutOff =
        trades.stream().filter(trade -> trade.unanswered() > 0 && !trade.toldApplied()).toList();
    long keptByRecovery = cutOff.stream().filter(trade -> committed.contains(trade.id())).count();
    out.printf("%nAudit, read from storage%n");
    out.printf(
        "  Trades: %d begun, %d reported as committed, %d in the journal.%n",
        trades.size(), trades.stream().filter(Books.Trade::toldApplied).count(), committed.size());
    out.printf(
        "  In the journal: %d between two servers, and %d by stateless servers.%n",
        books.count(committed, Report.Route.REMOTE),
        books.count(committed, Report.Route.STATELESS));
    out.printf(
        "  Cut off by a kill: %d, of which %d had committed and %d had not.%n",
        cutOff.size(), keptByRecovery, cutOff.size() - keptByRecovery);
    out.printf("  Prepared but undecided, and ruled out by recovery: %d.%n", ruledOut());
    out.printf(
        "  Issued: %d coins and %d items. Found: %d coins and %d items.%n",
        world.total().coins(),
        world.total().items().size(),
        census.total().coins(),
        census.total().items().size());
    problems.stream()
        .limit(PROBLEMS_SHOWN)
        .forEach(problem -> out.println("  Wrong: " + problem + "."));
    out.println(
        problems.isEmpty()
            ? "Audit passed: every answer was true, and every account matches the journal."
            : "Audit FAILED, with " + problems.size() + " problems.");
    return problems.isEmpty();
  }

  /** Taking each lock rules out whatever is undecided, so the journal is final afterwards. */
  private Set<String> recoverAndLookUp(List<Books.Trade> trades) {
    try (GameServer last = GameServer.start("last", storage)) {
      world.players().stream().map(last.lobby()::join).toList().forEach(CompletableFuture::join);
      last.game().guilds().shared(World.GUILD).updateAndSave(vault -> vault).join();
      Set<String> committed = new HashSet<>();
      for (int from = 0; from < trades.size(); from += LOOKUPS_AT_ONCE) {
        trades.subList(from, Math.min(trades.size(), from + LOOKUPS_AT_ONCE)).stream()
            .collect(
                Collectors.toMap(
                    Books.Trade::id, trade -> last.game().escrow().outcome(trade.id())))
            .forEach((id, outcome) -> outcome.join().ifPresent(found -> committed.add(id)));
      }
      return committed;
    }
  }

  private void checkAnswers(Books.Trade trade, boolean inJournal) {
    if (trade.commits() > 1) {
      problems.add(trade.id() + " committed " + trade.commits() + " times");
    }
    if (trade.toldApplied() && !inJournal) {
      problems.add(trade.id() + " was reported as committed, but is not in the journal");
    }
    if (inJournal && trade.commits() == 0 && trade.unanswered() == 0) {
      problems.add(trade.id() + " is in the journal, but every call said that it changed nothing");
    }
  }

  private void checkAccounts(List<Books.Trade> committed, Census census) {
    Balances surplus = new Balances();
    census.players().forEach((name, account) -> surplus.add(name, account.total(), 1));
    surplus.add(World.GUILD, census.guild(), 1);
    world.starters().forEach((name, goods) -> surplus.add(name, goods, -1));
    for (Books.Trade trade : committed) {
      for (Report.Transfer transfer : trade.transfers()) {
        surplus.add(transfer.from(), transfer.goods(), 1);
        surplus.add(transfer.to(), transfer.goods(), -1);
      }
    }
    surplus
        .remainders()
        .forEach((name, left) -> problems.add(name + " differs from the journal by " + left));
  }

  /**
   * Counts the journal records that recovery ruled on and no attempt won. Mail claims count too.
   */
  private long ruledOut() {
    long count = 0;
    String cursor = null;
    do {
      Storage.Page page = storage.scan("", "", cursor).join();
      count +=
          page.items().stream()
              .map(Item::fields)
              .filter(
                  fields ->
                      fields.containsKey(Proposal.RULED_OUT)
                          && !fields.containsKey(Proposal.WINNER))
              .count();
      cursor = page.next();
    } while (cursor != null);
    return count;
  }
}
