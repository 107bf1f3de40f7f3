package dev.escrow.internal.profile;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.internal.client.Monitor;
import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.format.Payload;
import dev.escrow.internal.lock.HeadWriter;
import dev.escrow.internal.lock.HeldLock;
import dev.escrow.internal.lock.LockManager;
import dev.escrow.internal.lock.LockRequest;
import dev.escrow.internal.lock.OptimisticWriter;
import dev.escrow.internal.payload.ChunkCache;
import dev.escrow.internal.payload.Packer;
import dev.escrow.internal.payload.Unpacker;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.storage.StorageException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Locks a profile and opens its data: recovers it, unpacks it, and migrates or imports it. */
public final class ProfileOpener {
  private final EventLoop loop;
  private final StorageClient client;
  private final RandomSource random;
  private final Monitor monitor;
  private final Callbacks callbacks;
  private final LockManager locks;
  private final Recovery recovery;
  private final ChunkCache cache = new ChunkCache();

  public ProfileOpener(
      EventLoop loop,
      StorageClient client,
      RandomSource random,
      Monitor monitor,
      Callbacks callbacks,
      LockManager locks,
      Recovery recovery) {
    this.loop = loop;
    this.client = client;
    this.random = random;
    this.monitor = monitor;
    this.callbacks = callbacks;
    this.locks = locks;
    this.recovery = recovery;
  }

  /**
   * Opens a profile. If that fails, or the caller ends the future first, the lock is given back
   * with the stored data as it was.
   *
   * @param owners replaces the stored owners, if not null
   */
  public <T> CompletableFuture<StoredProfile<T>> open(
      LockRequest request, ProfileType<T> type, @Nullable List<String> owners) {
    StorageClient about =
        client
            .about(request.address().id())
            .withBudget(request.timings())
            .at(request.lease() == null ? Priority.BACKGROUND : Priority.TRANSACTION);
    boolean withChunks = cache.of(request.address()).isEmpty();
    return open(
        request.manner() == LockRequest.Manner.OPTIMISTIC
            ? locks.readOptimistically(request, about, withChunks)
            : locks.acquire(request, about, withChunks),
        type,
        owners,
        request.timings(),
        about);
  }

  /** Takes back a session's profile from its borrower, and opens it as it now is. */
  <T> CompletableFuture<StoredProfile<T>> reopen(
      HeldLock lender, ProfileType<T> type, Timings timings) {
    StorageClient about = client.about(lender.acquired().address().id());
    return open(
        locks.reclaim(lender, about),
        type,
        null,
        timings,
        about.at(Priority.PROGRESS).retryingForever(overdue -> {}));
  }

  /** The lease of this server's brief locks. */
  Lock.Lease leaseFor(Timings call) {
    return locks.leaseFor(call);
  }

  private <T> CompletableFuture<StoredProfile<T>> open(
      CompletableFuture<? extends HeadWriter> acquired,
      ProfileType<T> type,
      @Nullable List<String> owners,
      Timings timings,
      StorageClient about) {
    CompletableFuture<StoredProfile<T>> result = new CompletableFuture<>();
    result.whenComplete((opened, failure) -> acquired.cancel(false));
    acquired.whenComplete(
        (lock, notLocked) -> {
          if (notLocked != null) {
            result.completeExceptionally(Futures.cause(notLocked));
            return;
          }
          read(lock, type, owners, timings, about)
              .whenComplete(
                  (opened, failure) -> {
                    if (failure != null || !result.complete(opened)) {
                      giveBack(
                          lock,
                          about,
                          failure == null ? new CancellationException() : Futures.cause(failure),
                          result);
                    }
                  });
        });
    return result;
  }

  private <T> CompletableFuture<StoredProfile<T>> read(
      HeadWriter lock,
      ProfileType<T> type,
      @Nullable List<String> owners,
      Timings timings,
      StorageClient about) {
    Head head = lock.acquired();
    return recovery
        .recover(head, lock.wasForced(), about)
        .thenCompose(content -> confirmIfDropped(lock, content, about))
        .thenCompose(
            content -> {
              if (content.data() == null && lock instanceof OptimisticWriter) {
                throw lock.lose(); // A head without data may be pruned, and its version come back.
              }
              if (head.borrower() != null
                  && content.migrations().size() < type.schema().template().migrations().size()) {
                throw new ProfileLockedException(
                    head.address().id(),
                    requireNonNull(head.lock()).server(),
                    "its session is on a server that lacks a migration");
              }
              Packer packer = new Packer(loop, client, head, lock.chunks());
              StoredProfile<T> stored =
                  new StoredProfile<>(
                      loop,
                      monitor,
                      lock,
                      packer,
                      new Checkpointer(loop, random, head, type.history()),
                      content,
                      type,
                      owners);
              CompletableFuture<Void> filled =
                  content.data() != null
                      ? read(stored, type, content.data(), content.migrations(), about)
                      // The game's old copy must not bring an erased profile back.
                      : content.tombstone() == null
                          ? importFirst(stored, type, timings, about)
                          : Futures.done();
              return filled.thenApply(ready -> stored);
            });
  }

  /**
   * With no lock, the draft may have won after all: since the head was read, another writer may
   * have settled it, and its journal record been pruned. The head has then changed.
   */
  private static CompletableFuture<Content> confirmIfDropped(
      HeadWriter lock, Content recovered, StorageClient client) {
    Content.Pending found = lock.acquired().content().pending();
    boolean dropped = found != null && !found.link().equals(recovered.last());
    return dropped && lock instanceof OptimisticWriter
        ? lock.confirm(client).thenApply(unchanged -> recovered)
        : completedFuture(recovered);
  }

  private <T> CompletableFuture<Void> read(
      StoredProfile<T> stored,
      ProfileType<T> type,
      Payload data,
      List<String> migrations,
      StorageClient about) {
    HeadWriter lock = stored.lock();
    return new Unpacker(loop, stored.address(), about)
        .unpack(
            data,
            Stream.concat(cache.of(stored.address()).stream(), lock.takeListedChunks().stream())
                .toList())
        .thenCompose(
            found -> {
              Unpacker.Unpacked unpacked = found.orElseThrow(lock::lose);
              lock.chunks().inherit(unpacked.chunks());
              cache.put(
                  stored.address(),
                  lock instanceof HeldLock held && held.lease() == null && !type.lends()
                      ? List.of()
                      : unpacked.chunks());
              return callbacks
                  .runOnWorker(
                      () -> type.schema().open(stored.address().id(), unpacked.bytes(), migrations))
                  .thenAccept(value -> stored.startFrom(value, unpacked, migrations));
            })
        .exceptionallyCompose(
            failure ->
                type.replacesDamage() && Futures.cause(failure) instanceof CorruptDataException
                    ? Futures.done()
                    : failedFuture(failure));
  }

  /** An import is saved before anyone sees it, so the game may then drop its old copy. */
  private <T> CompletableFuture<Void> importFirst(
      StoredProfile<T> stored, ProfileType<T> type, Timings timings, StorageClient about) {
    if (type.firstLoad() == null) {
      return Futures.done();
    }
    ProfileId id = stored.address().id();
    Duration limit = Collections.max(List.of(timings.waitLimit(), timings.requestTimeout()));
    return loop.within(
            limit,
            loop.adopt(type.firstLoad().apply(id.key())),
            () -> new TimeoutException("no answer in " + limit.toMillis() + " ms"))
        .exceptionally(
            failure -> {
              Throwable cause = Futures.cause(failure);
              String problem = "the first-load hook failed: " + cause.getClass().getName();
              throw cause instanceof InvalidDataException
                  ? new InvalidDataException(id, problem, cause)
                  : new StorageFailedException(id, problem, cause);
            })
        .thenCompose(
            imported ->
                imported.isEmpty()
                    ? Futures.done()
                    : callbacks
                        .runOnWorker(() -> type.accept(id, stored.value(), imported.get()))
                        .thenCompose(value -> stored.save(value, about)));
  }

  /** Waits for the unlock while storage answers, so that a mended server can load at once. */
  private static void giveBack(
      HeadWriter lock, StorageClient about, Throwable cause, CompletableFuture<?> result) {
    Runnable report = () -> result.completeExceptionally(cause);
    lock.abandon(about.at(Priority.PROGRESS).retryingForever(overdue -> report.run()))
        .whenComplete((unlocked, ignored) -> report.run());
    if (cause.getCause() instanceof StorageException) {
      report.run();
    }
  }
}
