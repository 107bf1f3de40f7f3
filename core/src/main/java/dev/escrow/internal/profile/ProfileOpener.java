package dev.escrow.internal.profile;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.Timings;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Payload;
import dev.escrow.internal.lock.HeldLock;
import dev.escrow.internal.lock.LockManager;
import dev.escrow.internal.payload.Unpacker;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.StorageException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns a fresh lock into a {@link StoredProfile}: recovers, unpacks, migrates or imports. */
public final class ProfileOpener<T> {
  private final Host host;
  private final LockManager locks;
  private final HeldLock lock;
  private final ProfileType<T> source;
  private final Timings timings;
  private final Address address;
  private final StorageClient client;

  public ProfileOpener(
      Host host, LockManager locks, HeldLock lock, ProfileType<T> source, Timings timings) {
    this.locks = locks;
    this.host = host;
    this.lock = lock;
    this.source = source;
    this.timings = timings;
    this.address = lock.acquired().address();
    this.client = host.client(address.id(), timings);
  }

  /**
   * Opens the profile. On failure the lock is given back, with the stored data as it was.
   *
   * @param owners replaces the stored owners, if not null
   */
  public CompletableFuture<StoredProfile<T>> open(@Nullable List<String> owners) {
    return Recovery.recover(host, client, lock.acquired(), locks::nudge)
        .thenCompose(
            content -> {
              StoredProfile<T> holding =
                  new StoredProfile<>(host, lock, content, source.schema(), owners);
              CompletableFuture<Void> filled =
                  content.data() == null
                      ? importFirst(holding, content)
                      : read(holding, content.data(), content.migrations());
              return filled.thenApply(ready -> holding);
            })
        .exceptionallyCompose(this::giveBack);
  }

  private CompletableFuture<Void> read(
      StoredProfile<T> holding, Payload data, List<String> migrations) {
    return new Unpacker(host, address, client)
        .unpack(data, lock.takeListedChunks())
        .thenCompose(
            found -> {
              Unpacker.Unpacked stored = found.orElseThrow(lock::lose);
              lock.chunks().inherit(stored.chunks());
              return game(() -> source.schema().open(address.id(), stored.bytes(), migrations))
                  .thenAccept(value -> holding.startFrom(value, stored.packed(), migrations));
            })
        .exceptionallyCompose(
            failure ->
                source.replacesDamage() && Futures.cause(failure) instanceof CorruptDataException
                    ? Futures.done()
                    : failedFuture(failure));
  }

  /**
   * An import is saved before anyone sees it, so the game may then drop its old copy. That copy
   * must not bring an erased profile back.
   */
  private CompletableFuture<Void> importFirst(StoredProfile<T> holding, Content found) {
    if (source.firstLoad() == null || found.tombstone() != null) {
      return Futures.done();
    }
    Duration limit = Collections.max(List.of(timings.waitLimit(), timings.requestTimeout()));
    CompletableFuture<Optional<T>> started =
        host.loop().adopt(source.firstLoad().apply(address.id().key()));
    return host.loop()
        .within(
            limit, started, () -> new TimeoutException("no answer in " + limit.toMillis() + " ms"))
        .exceptionally(
            failure -> {
              Throwable cause = Futures.cause(failure);
              String problem = "the first-load hook failed: " + cause.getClass().getName();
              throw cause instanceof InvalidDataException
                  ? new InvalidDataException(address.id(), problem, cause)
                  : new StorageFailedException(address.id(), problem, cause);
            })
        .thenCompose(
            imported ->
                imported.isEmpty()
                    ? Futures.done()
                    : game(() ->
                            source.schema().accept(address.id(), holding.value(), imported.get()))
                        .thenCompose(value -> holding.save(value, client)));
  }

  /** Migrations and validators are the game's code. */
  private CompletableFuture<Checked<T>> game(Supplier<Checked<T>> task) {
    return host.loop().work(() -> host.callbacks().runFunction(task));
  }

  /** Waits for the unlock while storage answers, so that a mended server can load at once. */
  private CompletableFuture<StoredProfile<T>> giveBack(Throwable failure) {
    CompletableFuture<StoredProfile<T>> failed = new CompletableFuture<>();
    Runnable report = () -> failed.completeExceptionally(Futures.cause(failure));
    lock.abandon(client.retryingForever(overdue -> report.run()))
        .whenComplete((unlocked, ignored) -> report.run());
    if (Futures.cause(failure).getCause() instanceof StorageException) {
      report.run();
    }
    return failed;
  }
}
