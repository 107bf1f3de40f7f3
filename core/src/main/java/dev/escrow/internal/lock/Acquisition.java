package dev.escrow.internal.lock;

import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.internal.client.Monitor;
import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Listing;
import dev.escrow.internal.payload.Chunks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One effort to take a lock: look, wait if need be, and write. {@link Contention} judges. */
final class Acquisition {
  private static final Logger LOG = LoggerFactory.getLogger(Acquisition.class);

  private final LockManager locks;
  private final EventLoop loop;
  private final RandomSource random;
  private final Monitor monitor;
  private final LockRequest request;
  private final LockHandle handle;
  private final Address address;
  private final StorageClient client;
  private final StorageClient retrying;
  private final Contention contention;
  private final long startedAt;
  private final CompletableFuture<HeldLock> result = new CompletableFuture<>();
  private List<Item> chunks = List.of();

  Acquisition(
      LockManager locks,
      EventLoop loop,
      StorageClient client,
      RandomSource random,
      Monitor monitor,
      LockRequest request,
      LockHandle handle) {
    this.locks = locks;
    this.loop = loop;
    this.random = random;
    this.monitor = monitor;
    this.request = request;
    this.handle = handle;
    this.address = request.address();
    this.client = client;
    this.retrying = client.at(Priority.PROGRESS).retryingForever(result::completeExceptionally);
    this.contention = new Contention(locks, loop, client, random, request, handle.lock());
    this.startedAt = loop.now();
  }

  /** The first look may bring the chunks along, so that a free profile loads in two round trips. */
  CompletableFuture<HeldLock> start(boolean withChunks) {
    result.whenComplete((held, failure) -> contention.withdraw(failure != null));
    step(locks.ready(), present -> look(withChunks));
    return result;
  }

  /** Runs the next step, unless something failed or the caller has left. No write is in doubt. */
  private <R> void step(CompletableFuture<R> previous, Consumer<R> next) {
    previous
        .thenAccept(
            value -> {
              if (result.isDone()) {
                throw new CancellationException();
              }
              next.accept(value);
            })
        .exceptionally(this::giveUp);
  }

  private @Nullable Void giveUp(Throwable failure) {
    Throwable cause = Futures.cause(failure);
    boolean nameless =
        cause instanceof StorageFailedException storage && storage.profile().isEmpty();
    // Presence is shared, so its failures name no profile. An unanswered lock is just a failure.
    result.completeExceptionally(
        nameless || cause instanceof OutcomeUnknownException
            ? new StorageFailedException(
                address.id(), "no lock: " + cause.getMessage(), cause.getCause())
            : cause);
    handle.ended().complete(null);
    return null;
  }

  private void look(boolean withChunks) {
    long askedAt = loop.now();
    step(
        client.send(StorageCall.list(address.partition(), withChunks ? "" : Address.HEAD)),
        items -> consider(Listing.parse(address, items), withChunks, askedAt));
  }

  private void consider(Listing listing, boolean withChunks, long askedAt) {
    if (withChunks) {
      chunks = listing.chunks();
    }
    Head head = listing.head();
    if (head == null) {
      request.inspect().accept(Head.created(address, 0, null));
      take(Head.created(address, random.epoch(), handle.lock()), Condition.ABSENT, listing);
      return;
    }
    if (head.erasing()) {
      throw new ProfileLockedException(address.id(), "an operator", "it is being erased");
    }
    request.inspect().accept(head);
    step(
        contention.mayTake(head, listing, askedAt),
        free -> {
          if (!free) {
            step(contention.waitFor(head, listing), this::look);
          } else if (isOffered(head)) {
            take(head.passedTo(head.borrower()), Condition.exactly(head.version()), listing);
          } else if (!withChunks && head.lock() != null) {
            look(true); // Only a listing from before the lock shows what a dead holder left behind.
          } else {
            take(head.takenBy(handle.lock()), Condition.exactly(head.version()), listing);
          }
        });
  }

  /** From here until the answer is known nothing may stop, or the lock would be orphaned. */
  private void take(Head mine, Condition unchanged, Listing seen) {
    boolean forced = seen.head() != null && seen.head().lock() != null && mine.borrower() == null;
    client
        .retryingForever(result::completeExceptionally)
        .sendDecisive(StorageCall.write(mine.toItem(), unchanged))
        .thenAccept(
            written -> {
              if (written) {
                if (seen.head() != null) {
                  contention.overtook(seen);
                }
                hold(mine, forced);
              } else {
                learnWhoWon(mine, forced);
              }
            })
        .exceptionally(this::giveUp);
  }

  /** A write can be rejected by its own earlier try. If not, it can no longer land. */
  private void learnWhoWon(Head mine, boolean forced) {
    long askedAt = loop.now();
    retrying
        .send(StorageCall.list(address.partition(), Address.HEAD))
        .thenAccept(
            items -> {
              Listing listing = Listing.parse(address, items);
              Head stored = listing.head();
              if (stored != null && isMine(stored, mine)) {
                hold(stored, forced && stored.version().equals(mine.version()));
              } else {
                step(Futures.done(), lost -> consider(listing, false, askedAt));
              }
            })
        .exceptionally(this::giveUp);
  }

  private boolean isOffered(Head head) {
    return handle.lock().id().equals(head.borrower());
  }

  /** A lent head keeps its session's lock, so only its version tells a loan from an offer. */
  private boolean isMine(Head stored, Head sent) {
    return sent.borrower() != null
        ? isOffered(stored) && stored.version().equals(sent.version())
        : stored.lock() != null && stored.lock().id().equals(handle.lock().id());
  }

  private void hold(Head head, boolean forced) {
    locks.heads().forget(address);
    String store = address.id().store();
    Duration waited = loop.since(startedAt);
    monitor.report(metrics -> metrics.lockAcquired(store, waited));
    if (forced) {
      LOG.info("{}: took the lock from a holder that had stopped", address);
      monitor.report(metrics -> metrics.lockTakenOver(store));
    }
    HeldLock held =
        new HeldLock(
            loop, client, new Chunks(loop, client, random, head), handle, head, chunks, forced);
    if (!result.complete(held)) {
      held.abandon(retrying.retryingForever(overdue -> {}));
    }
  }
}
