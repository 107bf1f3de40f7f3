package dev.escrow.internal.tx;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.Timings;
import dev.escrow.error.BusyException;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Takes one transaction's locks so that it cannot deadlock. It joins all its profiles' queues in
 * one step, then takes their stored locks, and only then does the same for inboxes.
 *
 * <p>Invariant: it never waits for a stored lock while it holds a later one, in key order. It may
 * try many at once, since a try does not wait. A session's lock counts too, because a transaction
 * elsewhere may be waiting to borrow it.
 */
final class LockOrder {
  private final EventLoop loop;
  private final Timings timings;
  private final Deadline deadline;
  private final boolean optimistic;
  private final Consumer<RuntimeException> onInterrupt;

  LockOrder(
      EventLoop loop,
      Timings timings,
      Deadline deadline,
      boolean optimistic,
      Consumer<RuntimeException> onInterrupt) {
    this.optimistic = optimistic;
    this.loop = loop;
    this.timings = timings;
    this.deadline = deadline;
    this.onInterrupt = onInterrupt;
  }

  CompletableFuture<Void> lockAll(Collection<Participation<?>> parties) {
    List<Participation<?>> sorted =
        parties.stream().sorted(Comparator.comparing(Participation::address)).toList();
    int profiles = (int) sorted.stream().filter(party -> !party.address().inbox()).count();
    return lock(sorted.subList(0, profiles))
        .thenCompose(locked -> lock(sorted.subList(profiles, sorted.size())));
  }

  private CompletableFuture<Void> lock(List<Participation<?>> inKeyOrder) {
    if (inKeyOrder.isEmpty()) {
      return Futures.done();
    }
    return awaitTurns(inKeyOrder)
        .thenCompose(
            atFront -> {
              if (optimistic) {
                return Futures.forAll(
                    inKeyOrder, party -> party.readOptimistically(timings, deadline));
              }
              return inKeyOrder.stream().allMatch(Participation::isFree)
                  ? Futures.forAll(inKeyOrder, party -> party.lock(timings, deadline))
                  : take(inKeyOrder, inKeyOrder.size());
            });
  }

  /** A participant that is refused, or becomes blocked, ends the wait for all the others. */
  private CompletableFuture<Void> awaitTurns(List<Participation<?>> parties) {
    CompletableFuture<Void> atFront = new CompletableFuture<>();
    CompletableFuture<Void> all =
        Futures.forAll(
            parties,
            party ->
                deadline
                    .await(party.enqueue(onInterrupt), party.address().id(), "other work on it")
                    .whenComplete(
                        (granted, refusal) -> {
                          if (refusal != null) {
                            atFront.completeExceptionally(refusal);
                          }
                        }));
    Futures.forward(all, atFront);
    return atFront;
  }

  /**
   * Tries the next few locks at once. If one is in use, it frees those after it and waits for that
   * one. It tries twice as many after each success, so the writes that it wastes stay in
   * proportion.
   */
  private CompletableFuture<Void> take(List<Participation<?>> remaining, int width) {
    if (remaining.isEmpty()) {
      return Futures.done();
    }
    List<Participation<?>> window = remaining.subList(0, Math.min(width, remaining.size()));
    List<Participation<?>> next =
        window.stream().filter(Participation::isBrief).count() > 1 ? window : window.subList(0, 1);
    Deadline noWait = new Deadline(loop, Duration.ZERO);
    CompletableFuture<Void> tried =
        next.size() == 1
            ? next.get(0).lock(timings, deadline)
            : Futures.forAll(
                next,
                party -> party.lock(timings, noWait).exceptionallyCompose(LockOrder::unlessInUse));
    return tried.thenComposeAsync(
        all -> {
          int taken = (int) next.stream().takeWhile(Participation::isLocked).count();
          next.subList(taken, next.size()).forEach(Participation::undoLock);
          return take(
              remaining.subList(taken, remaining.size()), taken == next.size() ? 2 * taken : 1);
        },
        loop);
  }

  private static CompletableFuture<Void> unlessInUse(Throwable failure) {
    Throwable cause = Futures.cause(failure);
    return cause instanceof ProfileLockedException || cause instanceof BusyException
        ? Futures.done()
        : failedFuture(cause);
  }
}
