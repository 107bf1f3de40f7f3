package dev.escrow.simulation;

import dev.escrow.AbortReason;
import dev.escrow.testing.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Runs a range of seeds on every core, and adds up their reports. */
final class Campaign {
  private static final int MOST_FAILURES = 10;
  private static final int PROGRESS_EVERY = 10_000;

  private final Tally tally = new Tally();
  private final NavigableMap<Long, Simulation.Report> failures = new TreeMap<>();
  private long fingerprint;

  private Campaign() {}

  /** Stops early after a few failures. Seeds start in order, so the lowest to fail is found. */
  static Campaign run(long firstSeed, long seeds) {
    Campaign campaign = new Campaign();
    AtomicLong next = new AtomicLong(firstSeed);
    Runnable worker =
        () -> {
          long seed;
          do {
            seed = next.getAndIncrement();
          } while (seed < firstSeed + seeds && campaign.add(Simulation.run(seed, false)));
        };
    Stream.generate(() -> CompletableFuture.runAsync(worker, task -> new Thread(task).start()))
        .limit(Runtime.getRuntime().availableProcessors())
        .toList()
        .forEach(CompletableFuture::join);
    return campaign;
  }

  List<Simulation.Report> failures() {
    return List.copyOf(failures.values());
  }

  /** The answers, faults and paths that should have occurred, and did not. */
  List<Enum<?>> unreached() {
    List<Enum<?>> expected = new ArrayList<>(Weather.KINDS);
    expected.addAll(List.of(Weather.Incident.values()));
    expected.addAll(List.of(Tally.Answer.values()));
    expected.addAll(List.of(Tally.Path.values()));
    expected.addAll(
        List.of(
            AbortReason.DECLINED,
            AbortReason.ID_IN_USE,
            AbortReason.INBOX_NOT_EMPTY,
            AbortReason.LOCK_LOST,
            AbortReason.NOT_FOUND,
            AbortReason.STORAGE_FAILED));
    return expected.stream().filter(event -> tally.of(event) == 0).toList();
  }

  private synchronized boolean add(Simulation.Report report) {
    tally.add(report.tally());
    fingerprint += report.fingerprint();
    if (report.violation() != null) {
      failures.put(report.seed(), report);
    }
    if (tally.of(Tally.Total.SEEDS) % PROGRESS_EVERY == 0) {
      System.out.println("Simulated " + tally.of(Tally.Total.SEEDS) + " seeds");
    }
    return failures.size() < MOST_FAILURES;
  }

  @Override
  public String toString() {
    return String.join(
        System.lineSeparator(),
        "Totals:       " + tally.line(Tally.Total.class),
        "Actions:      " + tally.line(Workload.Action.class),
        "Operators:    " + tally.line(Operations.Chore.class),
        "Transactions: " + tally.line(Tally.Answer.class),
        "Aborted:      " + tally.line(AbortReason.class),
        "Call faults:  " + tally.line(Fault.Kind.class),
        "Incidents:    " + tally.line(Weather.Incident.class),
        "Paths:        " + tally.line(Tally.Path.class),
        "Fingerprint:  " + Long.toHexString(fingerprint));
  }
}
