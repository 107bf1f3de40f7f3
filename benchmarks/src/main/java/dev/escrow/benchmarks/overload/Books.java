package dev.escrow.benchmarks.overload;

import static java.util.Objects.requireNonNull;

import dev.escrow.Outcome;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What the outcomes that servers gave allow each profile to hold. */
final class Books {
  private final Map<String, Range> allowed = new LinkedHashMap<>();

  /** A payment that has no final outcome widens the range. */
  private static final class Range {
    long least;
    long most;
  }

  /** Enters a payment of one coin to each payee, and returns its final outcome. */
  CompletableFuture<Outcome> enter(
      String payer, List<String> payees, CompletableFuture<Outcome> payment) {
    Map<String, Long> changes = new HashMap<>(Map.of(payer, (long) -payees.size()));
    payees.forEach(payee -> changes.merge(payee, 1L, Long::sum));
    changes.forEach((key, change) -> shift(key, Math.min(0, change), Math.max(0, change)));
    return payment
        .thenCompose(Books::resolved)
        .thenApply(
            outcome -> {
              changes.forEach((key, change) -> settle(key, change, outcome.applied()));
              return outcome;
            });
  }

  /** Includes a profile in the audit, though it may never pay or be paid. */
  void open(String key) {
    shift(key, 0, 0);
  }

  List<String> keys() {
    return List.copyOf(allowed.keySet());
  }

  /** What is wrong with these stored values, if anything is. */
  Optional<String> fault(Map<String, Purse> stored) {
    long total = 0;
    for (Map.Entry<String, Purse> profile : stored.entrySet()) {
      Range range = requireNonNull(allowed.get(profile.getKey()));
      long coins = profile.getValue().coins();
      if (coins < range.least || coins > range.most) {
        return Optional.of(
            "%s has %d coins, not %d to %d"
                .formatted(profile.getKey(), coins, range.least, range.most));
      }
      total += coins;
    }
    return total == 0 ? Optional.empty() : Optional.of("the total is off by " + total + " coins");
  }

  private static CompletableFuture<Outcome> resolved(Outcome outcome) {
    return outcome instanceof Outcome.Pending pending
        ? pending.resolution()
        : CompletableFuture.completedFuture(outcome);
  }

  private void settle(String key, long change, boolean applied) {
    long actual = applied ? change : 0;
    shift(key, actual - Math.min(0, change), actual - Math.max(0, change));
  }

  private void shift(String key, long least, long most) {
    Range range = allowed.computeIfAbsent(key, opened -> new Range());
    range.least += least;
    range.most += most;
  }
}
