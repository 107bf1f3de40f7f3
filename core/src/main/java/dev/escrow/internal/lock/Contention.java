package dev.escrow.internal.lock;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.error.ProfileLockedException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.HolderRequest;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.format.Waiter;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.storage.Condition;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** How one acquisition deals with others: when a lock may be taken, and how to wait until then. */
final class Contention {
  private static final Duration SHORTEST_POLL = Duration.ofMillis(10);
  private static final Duration LONGEST_POLL = Duration.ofMillis(150);

  /**
   * Brief contention passes by itself, and is not worth a place in line, which costs two writes.
   */
  private static final Duration QUEUE_AFTER = Duration.ofMillis(100);

  /** How long a free lock is kept for a waiter that does not come. */
  private static final Duration WAITER_GRACE = Duration.ofSeconds(2);

  /** A request is lost if its holder is wrongly taken for dead, so it is repeated. */
  private static final Duration ASK_AGAIN_AFTER = Duration.ofSeconds(5);

  private final LockManager locks;
  private final EventLoop loop;
  private final RandomSource random;
  private final LockRequest request;
  private final Lock mine;
  private final Address address;
  private final StorageClient client;
  private final long startedAt;
  private long requestEpoch;
  private @Nullable Waiter place;
  private @Nullable String askedLock;
  private long askedAt;
  private CompletableFuture<Runnable> asking = completedFuture(() -> {});
  private CompletableFuture<?> queueing = Futures.done();

  Contention(
      LockManager locks,
      EventLoop loop,
      StorageClient client,
      RandomSource random,
      LockRequest request,
      Lock mine) {
    this.locks = locks;
    this.loop = loop;
    this.random = random;
    this.request = request;
    this.mine = mine;
    this.address = request.address();
    this.client = client;
    this.startedAt = loop.now();
  }

  /** Whether to write over this head now. Fails if waiting would be pointless. */
  CompletableFuture<Boolean> mayTake(Head head, List<Waiter> waiters, long readAt) {
    Lock holder = head.lock();
    if (holder == null) {
      return isMyTurn(head, waiters, readAt);
    }
    Duration still = locks.heads().observe(address, head.version(), readAt);
    return locks
        .livenessOf(holder.server(), holder.id())
        .thenCompose(
            verdict -> {
              if (verdict == Liveness.Verdict.DEAD) {
                return completedFuture(true);
              }
              if (holder.lease() != null) {
                return hasExpired(holder.lease(), head.content().pending(), still);
              }
              if (!mine.isSession() && verdict == Liveness.Verdict.ALIVE) {
                throw new ProfileLockedException(
                    address.id(), holder.server(), "it is in a live session; send it mail instead");
              }
              return completedFuture(false);
            });
  }

  /** Asks or queues, and pauses. Fails once the deadline has passed. */
  CompletableFuture<Void> waitFor(Head head, List<Waiter> waiters) {
    Lock holder = head.lock();
    if (request.deadline().passed()) {
      String server = holder != null ? holder.server() : waiters.get(0).server();
      return failedFuture(
          new ProfileLockedException(
              address.id(), server, "it was still locked after " + request.deadline()));
    }
    Duration waited = loop.since(startedAt);
    Duration poll = LONGEST_POLL;
    if (holder != null && holder.isSession()) {
      if (request.askHolder()) {
        ask(holder);
      }
    } else {
      poll = min(poll, SHORTEST_POLL.plus(waited.dividedBy(20)));
      if (waited.compareTo(QUEUE_AFTER) >= 0) {
        queue(head, waiters);
      }
    }
    if (asking.isCompletedExceptionally()) {
      return asking.thenRun(() -> {});
    }
    return locks.pauseFor(holder, min(random.jitter(poll, 0.3), request.deadline().remaining()));
  }

  /** Leaves the line, and takes back a request that would now end a session for nothing. */
  void withdraw(boolean gaveUp) {
    Waiter queued = place;
    if (queued != null) {
      loop.track(Futures.ended(queueing).thenCompose(written -> remove(queued)));
    }
    if (gaveUp) {
      asking.thenAccept(Runnable::run);
    }
  }

  private CompletableFuture<Boolean> isMyTurn(Head head, List<Waiter> waiters, long readAt) {
    Waiter first = waiters.isEmpty() ? null : waiters.get(0);
    if (first == null || first.id().equals(mine.id())) {
      return completedFuture(true);
    }
    boolean absent =
        locks.heads().observe(address, head.version(), readAt).compareTo(WAITER_GRACE) >= 0;
    return locks
        .livenessOf(first.server(), first.id())
        .thenCompose(
            verdict -> {
              if (!absent && verdict != Liveness.Verdict.DEAD) {
                return completedFuture(false);
              }
              remove(first);
              return isMyTurn(head, waiters.subList(1, waiters.size()), readAt);
            });
  }

  private CompletableFuture<Boolean> hasExpired(
      Lock.Lease lease, Content.@Nullable Pending pending, Duration still) {
    boolean pastLockTtl = still.compareTo(lease.lockTtl()) >= 0;
    boolean pastTxTtl = still.compareTo(lease.txTtl()) >= 0;
    if (pending == null || pastLockTtl == pastTxTtl) {
      return completedFuture(pastLockTtl);
    }
    return client
        .readJournal(pending.link().journal())
        .thenApply(journal -> journal.map(Journal::winner).isPresent() ? pastLockTtl : pastTxTtl);
  }

  private void ask(Lock holder) {
    boolean recently =
        holder.id().equals(askedLock)
            && (!asking.isDone() || loop.since(askedAt).compareTo(ASK_AGAIN_AFTER) < 0);
    if (!recently) {
      // A repeat keeps the version, so that withdrawing it removes the first one too.
      requestEpoch = askedLock == null ? random.epoch() : requestEpoch;
      askedLock = holder.id();
      askedAt = loop.now();
      HolderRequest release = new HolderRequest(HolderRequest.Kind.RELEASE, address, holder.id());
      asking = locks.requests().send(holder.server(), release, requestEpoch);
    }
  }

  /** Takes a place in line, again if someone took this waiter for absent. */
  private void queue(Head head, List<Waiter> waiters) {
    if (place == null) {
      place = new Waiter(address, mine.server(), mine.id(), head.version().epoch());
    }
    if (queueing.isDone() && !waiters.contains(place)) {
      queueing = client.send(StorageCall.write(place.toItem(), Condition.ABSENT));
    }
  }

  private CompletableFuture<Boolean> remove(Waiter waiter) {
    return client.sendInBackground(StorageCall.delete(waiter.toItem()));
  }

  private static Duration min(Duration one, Duration other) {
    return one.compareTo(other) <= 0 ? one : other;
  }
}
