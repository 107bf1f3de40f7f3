package dev.escrow.internal.tx;

import static java.util.Objects.requireNonNull;

import dev.escrow.Timings;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.Futures;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Takes a transaction's locks in an order that cannot deadlock. It joins all its profiles' queues
 * in one step, then takes their stored locks in key order, and only then does the same for inboxes.
 * Whoever holds an inbox waits for nothing but later inboxes.
 */
final class LockOrder {
  private LockOrder() {}

  static CompletableFuture<Void> lockAll(
      Collection<Participation<?>> parties, Timings timings, Deadline deadline) {
    Map<Boolean, List<Participation<?>>> inboxes =
        parties.stream()
            .sorted(Comparator.comparing(Participation::address))
            .collect(Collectors.partitioningBy(party -> party.address().inbox()));
    return lock(requireNonNull(inboxes.get(false)), timings, deadline)
        .thenCompose(locked -> lock(requireNonNull(inboxes.get(true)), timings, deadline));
  }

  private static CompletableFuture<Void> lock(
      List<Participation<?>> inKeyOrder, Timings timings, Deadline deadline) {
    CompletableFuture<Void> locked = awaitTurns(inKeyOrder, deadline);
    for (Participation<?> party : inKeyOrder) {
      locked = locked.thenCompose(earlier -> party.lock(timings, deadline));
    }
    return locked;
  }

  /** A participant that is refused, or becomes blocked, ends the wait for all the others. */
  private static CompletableFuture<Void> awaitTurns(
      List<Participation<?>> parties, Deadline deadline) {
    CompletableFuture<Void> atFront = new CompletableFuture<>();
    CompletableFuture<Void> all =
        Futures.forAll(
            parties,
            party ->
                deadline
                    .await(party.enqueue(), party.address().id(), "other work on it")
                    .whenComplete(
                        (granted, refusal) -> {
                          if (refusal != null) {
                            atFront.completeExceptionally(refusal);
                          }
                        }));
    Futures.forward(all, atFront);
    return atFront;
  }
}
