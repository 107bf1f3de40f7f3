package dev.escrow.internal.lock;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.error.ProfileLockedException;
import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.HolderRequest;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Listing;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.format.Waiter;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.storage.Condition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One wait for a head that may be taken: when that is, how often to look, and whom to ask. */
final class Contention {
  private static final Duration SHORTEST_POLL = Duration.ofMillis(2);
  private static final Duration LONGEST_POLL = Duration.ofSeconds(1);
  private static final Duration LONGEST_POLL_AT_FRONT = Duration.ofMillis(150);

  /** Half of the least time for which each waiter ahead will have the lock. */
  private static final Duration POLL_PER_PLACE = Duration.ofMillis(15);

  /**
   * Brief contention passes by itself, and is not worth a place in line, which costs two writes.
   */
  private static final Duration QUEUE_AFTER = Duration.ofMillis(100);

  /** How long a free lock is kept for a first waiter that does not come. */
  private static final Duration WAITER_GRACE = Duration.ofMillis(500);

  /** A holder whose head has moved more recently than this is not worth a read of its beat. */
  private static final Duration SUSPECT_AFTER = Duration.ofMillis(250);

  /** How often a borrower looks for the offer, while the lender's updates wait. */
  private static final Duration BORROWER_POLL = Duration.ofMillis(20);

  /** A request is lost if its holder is wrongly taken for dead, so it is repeated. */
  private static final Duration ASK_AGAIN_AFTER = Duration.ofSeconds(5);

  private static final Duration ASK_TO_BORROW_AGAIN_AFTER = Duration.ofSeconds(2);

  private final LockManager locks;
  private final EventLoop loop;
  private final StorageClient client;
  private final RandomSource random;
  private final LockRequest request;
  private final Lock mine;
  private final Address address;
  private final long startedAt;
  private final List<HolderRequests.Sent> asked = new ArrayList<>();
  private @Nullable String askedLock;
  private long askedAt;
  private @Nullable Waiter place;
  private CompletableFuture<?> queueing = Futures.done();
  private CompletableFuture<Boolean> turn = completedFuture(false);
  private Duration still = Duration.ZERO;

  /** The server whose session this wait last paused for. */
  private @Nullable String awaited;

  Contention(
      LockManager locks,
      EventLoop loop,
      StorageClient client,
      RandomSource random,
      LockRequest request,
      Lock mine) {
    this.locks = locks;
    this.loop = loop;
    this.client = client;
    this.random = random;
    this.request = request;
    this.mine = mine;
    this.address = request.address();
    this.startedAt = loop.now();
  }

  /** Whether to write over this head now. Fails if waiting would be pointless. */
  CompletableFuture<Boolean> mayTake(Head head, Listing listing, long readAt) {
    Lock holder = head.lock();
    if (mine.id().equals(head.borrower())) {
      return completedFuture(true);
    }
    boolean timed = holder == null ? !ahead(listing).isEmpty() : !holder.isSession();
    still = timed ? locks.heads().observe(address, head.version(), readAt) : Duration.ZERO;
    return (holder == null ? isMyTurn(ahead(listing)) : isAbandoned(holder, head))
        .thenApply(
            free -> {
              if (free && awaited != null) {
                locks.crowds().freed(awaited, holder != null);
                awaited = null;
              }
              return free;
            });
  }

  /**
   * Asks or queues, and pauses. Fails once the deadline has passed.
   *
   * @return whether the next look is likely to find a dead holder
   */
  CompletableFuture<Boolean> waitFor(Head head, Listing listing) {
    Lock holder = head.lock();
    Deadline deadline = request.deadline();
    if (deadline.passed()) {
      String server = holder != null ? holder.server() : listing.waiters().get(0).server();
      return failedFuture(
          new ProfileLockedException(
              address.id(), server, "it was still locked after " + deadline));
    }
    if (holder == null || !holder.isSession()) {
      if (request.manner() != LockRequest.Manner.EVICT) {
        queue(head, listing);
      }
      return pause(holder, pollInterval(ahead(listing).size()));
    }
    if (borrowsFrom(holder)
        || request.manner() == LockRequest.Manner.ASK_HOLDER
        || request.manner() == LockRequest.Manner.EVICT) {
      CompletableFuture<?> stored = ask(holder, head, listing.firstFormat()).stored();
      if (stored.isCompletedExceptionally()) {
        return stored.thenApply(never -> false);
      }
    }
    if (borrowsFrom(holder)) {
      return pause(
          null, min(BORROWER_POLL.plus(loop.since(askedAt).dividedBy(50)), LONGEST_POLL_AT_FRONT));
    }
    if (locks.isLocal(holder)) {
      return pause(holder, LONGEST_POLL_AT_FRONT);
    }
    awaited = holder.server();
    turn = locks.crowds().awaitTurn(holder.server(), deadline.remaining());
    return turn;
  }

  /**
   * Takes those who did not come for a free lock out of its line. Any that still wait will return.
   */
  void overtook(Listing listing) {
    if (request.manner() != LockRequest.Manner.JUMP_LINE
        && requireNonNull(listing.head()).lock() == null) {
      ahead(listing).forEach(this::remove);
    }
  }

  /** Leaves the line, and takes back a request that would now end a session for nothing. */
  void withdraw(boolean gaveUp) {
    turn.complete(false);
    Waiter queued = place;
    if (queued != null) {
      loop.trackCleanup(Futures.ended(queueing).thenCompose(written -> remove(queued)));
    }
    if (gaveUp) {
      asked.forEach(HolderRequests.Sent::withdraw);
    } else if (asked.size() > 1 && !mine.isSession()) {
      asked.get(asked.size() - 1).withdraw(); // A repeat would have the profile lent to nobody.
    }
  }

  /** The waiters whose turn comes first. The holder's own place may not have been deleted yet. */
  private List<Waiter> ahead(Listing listing) {
    if (listing.waiters().isEmpty() || request.manner() == LockRequest.Manner.JUMP_LINE) {
      return List.of();
    }
    Lock holder = requireNonNull(listing.head()).lock();
    return listing.waiters().stream()
        .filter(waiter -> place == null || waiter.compareTo(place) < 0)
        .filter(waiter -> holder == null || !waiter.id().equals(holder.id()))
        .toList();
  }

  /** Those further back give the absent longer, so that the nearest live waiter goes first. */
  private CompletableFuture<Boolean> isMyTurn(List<Waiter> ahead) {
    if (ahead.isEmpty()
        || still.compareTo(WAITER_GRACE.plus(POLL_PER_PLACE.multipliedBy(2L * ahead.size())))
            >= 0) {
      return completedFuture(true);
    }
    return !request.deadline().passed() || ahead.get(0).stateless()
        ? completedFuture(false)
        : locks
            .livenessOf(ahead.get(0).server(), ahead.get(0).id())
            .thenCompose(
                verdict ->
                    verdict == Liveness.Verdict.DEAD
                        ? isMyTurn(ahead.subList(1, ahead.size()))
                        : completedFuture(false));
  }

  private CompletableFuture<Boolean> isAbandoned(Lock holder, Head head) {
    Lock.Lease lease = holder.lease();
    if (lease != null
        && (lease.stateless()
            || (still.compareTo(SUSPECT_AFTER) < 0
                && !locks.isLocal(holder)
                && !request.deadline().passed()))) {
      return hasExpired(lease, head.content().pending());
    }
    return locks
        .livenessOf(holder.server(), holder.id())
        .thenCompose(
            verdict -> {
              if (verdict == Liveness.Verdict.DEAD) {
                return completedFuture(true);
              }
              if (lease != null) {
                return hasExpired(lease, head.content().pending());
              }
              if (!mine.isSession() && !holder.lends() && verdict == Liveness.Verdict.ALIVE) {
                throw new ProfileLockedException(
                    address.id(), holder.server(), "it is in a live session; send it mail instead");
              }
              return completedFuture(false);
            });
  }

  private CompletableFuture<Boolean> hasExpired(
      Lock.Lease lease, Content.@Nullable Pending pending) {
    boolean pastLockTtl = still.compareTo(lease.lockTtl()) >= 0;
    boolean pastTxTtl = still.compareTo(lease.txTtl()) >= 0;
    if (pending == null || pastLockTtl == pastTxTtl) {
      return completedFuture(pastLockTtl);
    }
    return client
        .readJournal(pending.link().journal())
        .thenApply(journal -> journal.map(Journal::winner).isPresent() ? pastLockTtl : pastTxTtl);
  }

  /** The first in line looks most often, and everyone looks less often while nothing moves. */
  private Duration pollInterval(int placesAhead) {
    Duration poll =
        SHORTEST_POLL.plus(POLL_PER_PLACE.multipliedBy(placesAhead)).plus(still.dividedBy(10));
    return min(poll, placesAhead == 0 ? LONGEST_POLL_AT_FRONT : LONGEST_POLL);
  }

  private CompletableFuture<Boolean> pause(@Nullable Lock holder, Duration poll) {
    return locks
        .pauseFor(holder, min(random.jitter(poll, 0.3), request.deadline().remaining()))
        .thenApply(woken -> false);
  }

  private boolean borrowsFrom(Lock holder) {
    return holder.lends() && !mine.isSession();
  }

  private HolderRequests.Sent ask(Lock holder, Head head, boolean firstFormat) {
    boolean again = holder.id().equals(askedLock);
    if (!again
        || (asked.get(asked.size() - 1).stored().isDone()
            && loop.since(askedAt)
                    .compareTo(borrowsFrom(holder) ? ASK_TO_BORROW_AGAIN_AFTER : ASK_AGAIN_AFTER)
                >= 0)) {
      askedLock = holder.id();
      askedAt = loop.now();
      // Only the first lock of a new key can be an orphan, which its server needs the address to
      // free.
      boolean named = firstFormat || (again && head.content().data() == null);
      HolderRequest note =
          borrowsFrom(holder)
              ? new HolderRequest(HolderRequest.Kind.LEND, null, holder.id(), mine.id())
              : new HolderRequest(HolderRequest.Kind.RELEASE, named ? address : null, holder.id());
      asked.add(locks.requests().send(holder.server(), note, firstFormat));
    }
    return asked.get(asked.size() - 1);
  }

  /** Takes a place in line, again if someone took this waiter for absent. */
  private void queue(Head head, Listing listing) {
    boolean jumps = request.manner() == LockRequest.Manner.JUMP_LINE;
    if (place == null
        && (jumps
            || !listing.waiters().isEmpty()
            || loop.since(startedAt).compareTo(QUEUE_AFTER) >= 0)) {
      place =
          new Waiter(
              address,
              mine.server(),
              mine.id(),
              jumps ? 0 : head.version().epoch(),
              mine.isStateless());
    }
    if (place != null && queueing.isDone() && !listing.waiters().contains(place)) {
      queueing = client.send(StorageCall.write(place.toItem(), Condition.ABSENT));
    }
  }

  private CompletableFuture<Boolean> remove(Waiter waiter) {
    return client.at(Priority.PROGRESS).sendInBackground(StorageCall.delete(waiter.toItem()));
  }

  private static Duration min(Duration one, Duration other) {
    return one.compareTo(other) <= 0 ? one : other;
  }
}
