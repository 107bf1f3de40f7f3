package dev.escrow.examples.chaos;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the servers have said, kept outside them so that it survives a kill. Thread-safe. */
final class Books {
  /**
   * All that was said of one transaction id.
   *
   * @param unanswered calls that began and were never answered
   */
  record Trade(
      String id, List<Report.Transfer> transfers, int unanswered, int commits, int duplicates) {
    private Trade after(Report.Kind kind) {
      return new Trade(
          id,
          transfers,
          unanswered + (kind == Report.Kind.BEGUN ? 1 : -1),
          commits + (kind == Report.Kind.COMMITTED ? 1 : 0),
          duplicates + (kind == Report.Kind.DUPLICATE ? 1 : 0));
    }

    boolean toldApplied() {
      return commits + duplicates > 0;
    }
  }

  private final Map<String, Trade> trades = new HashMap<>();
  private final Map<String, Report.Route> routes = new HashMap<>();
  private int joins;
  private int commits;

  synchronized void record(Report report) {
    if (report.kind() == Report.Kind.JOINED) {
      joins++;
      return;
    }
    commits += report.kind() == Report.Kind.COMMITTED ? 1 : 0;
    routes.putIfAbsent(report.id(), report.route());
    Trade fresh = new Trade(report.id(), report.transfers(), 0, 0, 0);
    trades.put(report.id(), trades.getOrDefault(report.id(), fresh).after(report.kind()));
  }

  synchronized List<Trade> trades() {
    return List.copyOf(trades.values());
  }

  /** How many of these trades took this route. */
  synchronized long count(Collection<String> ids, Report.Route route) {
    return ids.stream().filter(id -> routes.get(id) == route).count();
  }

  synchronized int joins() {
    return joins;
  }

  synchronized int commits() {
    return commits;
  }
}
