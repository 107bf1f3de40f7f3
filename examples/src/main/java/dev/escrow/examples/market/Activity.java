package dev.escrow.examples.market;

import dev.escrow.examples.market.MarketState.Row;
import dev.escrow.examples.market.MarketState.Span;
import dev.escrow.examples.market.MarketState.Status;
import dev.escrow.examples.market.MarketState.Trace;
import dev.escrow.testing.Call;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One trade, move, restore or takeover, and the storage calls made for it. Thread-safe. */
final class Activity {
  private static final Logger LOG = LoggerFactory.getLogger(Activity.class);
  private static final int MOST_CALLS = 300;

  private final long id;
  private final String title;
  private final String server;
  private final Set<Subject> subjects;
  private final List<Observed> calls = new ArrayList<>();
  private final Map<Subject.Holder, String> freeSettles = new LinkedHashMap<>();
  private Status status = Status.RUNNING;
  private String message = "";
  private String remark = "";

  Activity(long id, String title, String server, Set<Subject> subjects) {
    this.id = id;
    this.title = title;
    this.server = server;
    this.subjects = new HashSet<>(subjects);
  }

  synchronized boolean touches(Subject subject) {
    return subjects.contains(subject);
  }

  /** Notes a draft that this activity wrote or found, whose journal record is then its business. */
  synchronized void saw(Call.Attempt draft) {
    subjects.add(Subject.transaction(draft));
  }

  synchronized void add(Observed call) {
    if (calls.size() < MOST_CALLS) {
      calls.add(call);
    }
  }

  synchronized void awaitsSettle(Subject.Holder profile) {
    freeSettles.put(profile, "waits for the next write");
  }

  synchronized void settled(Subject.Holder profile, boolean byOwnCall) {
    if (byOwnCall) {
      freeSettles.remove(profile);
    } else {
      freeSettles.put(profile, "done by the next write");
    }
  }

  synchronized void say(String message) {
    this.message = message;
  }

  /** Adds a sentence that follows the message, whatever that comes to be. */
  synchronized void remark(String sentence) {
    remark = " " + sentence;
  }

  synchronized Answer end(Status status, String message) {
    this.status = status;
    this.message = message;
    return new Answer(
        status == Status.COMMITTED || status == Status.DUPLICATE || status == Status.DONE,
        title,
        message + remark);
  }

  synchronized Answer end(Status status) {
    return end(status, message);
  }

  /** Ends with a failure that nobody expected. */
  Answer fail(Throwable failure) {
    LOG.error("An action failed", failure);
    return end(Status.CUT_OFF, "The result is unknown. The console says why.");
  }

  /** The work's answer, or else {@link #fail}'s. */
  Answer guard(Supplier<Answer> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      return fail(e);
    }
  }

  /** The calls so far, a row for each group. */
  synchronized Trace trace() {
    Map<Object, List<Observed>> groups = new LinkedHashMap<>();
    for (Observed seen : calls) {
      groups.computeIfAbsent(seen.group(), key -> new ArrayList<>()).add(seen);
    }
    List<Row> rows = new ArrayList<>();
    groups.values().forEach(group -> rows.add(row(group)));
    if (status == Status.COMMITTED) {
      freeSettles.forEach(
          (profile, note) ->
              rows.add(new Row("settle", server, profile.name(), note, 0, false, null)));
    }
    int units = rows.stream().mapToInt(Row::writeUnits).sum();
    return new Trace(id, title, server, status, message + remark, units, rows);
  }

  private Row row(List<Observed> group) {
    Observed last = group.get(group.size() - 1);
    long end =
        last.call()
            .endNanos()
            .orElse(last.isBroken() ? last.call().startNanos() : System.nanoTime());
    return new Row(
        last.step(),
        last.server().name(),
        String.join(", ", group.stream().map(Observed::target).distinct().sorted().toList()),
        group.size() > 1 ? group.size() + " calls" : last.note(),
        group.stream().mapToInt(Observed::writeUnits).sum(),
        last.isBroken(),
        new Span(millisAt(group.get(0).call().startNanos()), millisAt(end)));
  }

  private long millisAt(long nanos) {
    return Math.max(0, Duration.ofNanos(nanos - calls.get(0).call().startNanos()).toMillis());
  }
}
