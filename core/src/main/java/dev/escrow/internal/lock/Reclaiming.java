package dev.escrow.internal.lock;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Listing;
import dev.escrow.internal.payload.Chunks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.storage.Condition;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * A session's wait for the profile that it has lent. It takes the lock back when the borrower is
 * done, and by force from one that never comes, stalls or dies. It takes only a head that still
 * names it.
 */
final class Reclaiming {
  private static final Duration SHORTEST_POLL = Duration.ofMillis(5);

  /** How long a borrower has to take what it asked for. */
  private static final Duration OFFER_LIMIT = Duration.ofSeconds(1);

  /** How long it may keep it. It may have to borrow from other servers meanwhile. */
  private static final Duration LOAN_LIMIT = Duration.ofSeconds(3);

  private final EventLoop loop;
  private final StorageClient client;
  private final RandomSource random;
  private final StorageClient retrying;
  private final HeldLock lender;
  private final long startedAt;
  private boolean forced;

  Reclaiming(EventLoop loop, StorageClient client, RandomSource random, HeldLock lender) {
    this.loop = loop;
    this.client = client;
    this.retrying = client.at(Priority.PROGRESS).retryingForever(overdue -> {});
    this.random = random;
    this.lender = lender;
    this.startedAt = loop.now();
  }

  CompletableFuture<HeldLock> run() {
    return look(false);
  }

  private CompletableFuture<HeldLock> look(boolean withChunks) {
    Address address = lender.acquired().address();
    return retrying
        .send(StorageCall.list(address.partition(), withChunks ? "" : Address.HEAD))
        .thenCompose(items -> consider(Listing.parse(address, items), withChunks));
  }

  private CompletableFuture<HeldLock> consider(Listing listing, boolean withChunks) {
    Head head = listing.head();
    if (head == null || !lender.handle().lock().equals(head.lock())) {
      return failedFuture(lender.lose());
    }
    if (head.borrower() == null) {
      return take(head, head.passedTo(null), listing);
    }
    Duration waited = loop.since(startedAt);
    boolean taken = head.version().epoch() != lender.acquired().version().epoch();
    if (waited.compareTo(taken ? LOAN_LIMIT : OFFER_LIMIT) < 0) {
      return loop.sleep(random.jitter(SHORTEST_POLL.plus(waited.dividedBy(20)), 0.3))
          .thenCompose(slept -> look(false));
    }
    forced = true;
    return withChunks ? take(head, head.takenBy(head.lock()), listing) : look(true);
  }

  /** If an earlier send of this write has landed, the next look takes the head once more. */
  private CompletableFuture<HeldLock> take(Head head, Head mine, Listing listing) {
    return retrying
        .send(StorageCall.write(mine.toItem(), Condition.exactly(head.version())))
        .thenCompose(
            written ->
                written
                    ? completedFuture(
                        new HeldLock(
                            loop,
                            client,
                            new Chunks(loop, client, random, mine),
                            lender.handle(),
                            mine,
                            listing.chunks(),
                            forced))
                    : look(false));
  }
}
