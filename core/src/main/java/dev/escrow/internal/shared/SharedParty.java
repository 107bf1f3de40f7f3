package dev.escrow.internal.shared;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.Timings;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.lock.LockRequest;
import dev.escrow.internal.profile.ProfileOpener;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.profile.StoredProfile;
import dev.escrow.internal.runtime.AsyncMutex;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.tx.Participation;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A shared profile in one transaction, locked for just that long. Loop only. */
final class SharedParty<T> implements Participation<T> {
  private static final Logger LOG = LoggerFactory.getLogger(SharedParty.class);

  private final SharedHandle<T> handle;
  private final SharedProfiles profiles;
  private final Timings timings;

  /** Whether it stays in the queue while the profile is blocked, as updates do. */
  private final boolean outwaitsBlock;

  private AsyncMutex.@Nullable Ticket turn;
  private @Nullable StoredProfile<T> holding;
  private boolean blocked;

  SharedParty(SharedHandle<T> handle, Timings timings, boolean outwaitsBlock) {
    this.outwaitsBlock = outwaitsBlock;
    this.handle = handle;
    this.profiles = handle.profiles();
    this.timings = timings;
  }

  @Override
  public Address address() {
    return handle.address();
  }

  @Override
  public Schema<T> schema() {
    return handle.source().schema();
  }

  @Override
  public CompletableFuture<Void> enqueue() {
    try {
      turn = profiles.enqueue(address(), outwaitsBlock);
      return turn.granted();
    } catch (ProfileInactiveException refusal) {
      return failedFuture(refusal);
    }
  }

  @Override
  public CompletableFuture<Void> lock(Deadline deadline) {
    ProfileType<T> source = handle.source();
    Lock.Lease lease = new Lock.Lease(timings.lockTtl(), timings.txTtl());
    return profiles
        .locks()
        .acquire(new LockRequest(address(), lease, false, timings, deadline, source::inspect))
        .thenCompose(
            lock ->
                new ProfileOpener<>(profiles.host(), profiles.locks(), lock, source, timings)
                    .open(null))
        .thenAccept(opened -> holding = opened);
  }

  @Override
  public StoredProfile<T> holding() {
    return requireNonNull(holding);
  }

  @Override
  public Checked<T> begin() {
    return holding().value();
  }

  @Override
  public boolean isBrief() {
    return true;
  }

  @Override
  public void block() {
    blocked = true;
    profiles.block(address());
  }

  @Override
  public List<String> owners() {
    return Objects.requireNonNullElse(handle.owners(), holding().owners());
  }

  /** The caller does not wait for the unlock: what it was promised is already durable. */
  @Override
  public CompletableFuture<Void> finish(@Nullable Checked<T> committed) {
    if (holding == null || holding.lock().claim().ended().isDone()) {
      leave();
    } else {
      unlock(holding::release);
    }
    return Futures.done();
  }

  @Override
  public void leaveToRecovery() {
    unlock(holding()::abandon);
  }

  private void unlock(Function<StorageClient, CompletableFuture<Void>> write) {
    unblock();
    StorageClient retrying =
        profiles
            .host()
            .client(handle.id(), timings)
            .retryingForever(overdue -> LOG.warn("{}: still trying to unlock", address(), overdue));
    write.apply(retrying).whenComplete((unlocked, failure) -> leave());
  }

  private void leave() {
    unblock();
    if (turn != null) {
      turn.leave();
    }
  }

  private void unblock() {
    if (blocked) {
      blocked = false;
      profiles.unblock(address());
    }
  }
}
