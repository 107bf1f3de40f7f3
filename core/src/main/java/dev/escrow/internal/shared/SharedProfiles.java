package dev.escrow.internal.shared;

import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileId;
import dev.escrow.SharedProfile;
import dev.escrow.Timings;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.lock.LockManager;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.runtime.AsyncMutex;
import dev.escrow.internal.runtime.KeyedMutex;
import dev.escrow.internal.tx.Participation;
import dev.escrow.internal.tx.TransactionManager;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** What a server's shared profiles have in common: a queue and an open batch for each in use. */
public final class SharedProfiles {
  private final Host host;
  private final LockManager locks;
  private final TransactionManager transactions;
  private final KeyedMutex<Address> queues;
  private final Map<Address, UpdateBatch<?>> openBatches = new HashMap<>();
  private final Set<Address> blocked = new HashSet<>();

  /** Any thread. */
  public SharedProfiles(Host host, LockManager locks, TransactionManager transactions) {
    this.host = host;
    this.locks = locks;
    this.transactions = transactions;
    this.queues = new KeyedMutex<>(host.loop());
  }

  /** A handle for the game. Any thread. */
  public <T> SharedProfile<T> handle(ProfileId id, ProfileType<T> source) {
    return new SharedHandle<>(this, Address.profile(id), source, null, host.timings());
  }

  /** A party for Escrow's own use. Any thread. */
  public <T> Participation<T> party(Address address, ProfileType<T> source, Timings timings) {
    return new SharedParty<>(
        new SharedHandle<>(this, address, source, null, timings), timings, false);
  }

  /** Adds an update to the profile's open batch, or starts another. Loop only. */
  <T> CompletableFuture<T> update(SharedHandle<T> handle, UnaryOperator<T> change) {
    Address address = handle.address();
    UpdateBatch<?> open = openBatches.get(address);
    CompletableFuture<T> joined = open == null ? null : open.offer(handle, change);
    if (joined != null) {
      return joined;
    }
    UpdateBatch<T> batch = new UpdateBatch<>(handle);
    CompletableFuture<T> first = requireNonNull(batch.offer(handle, change));
    openBatches.put(address, batch);
    batch.run().thenRun(() -> openBatches.remove(address, batch));
    return first;
  }

  /** Loop only. */
  AsyncMutex.Ticket enqueue(Address address, boolean outwaitsBlock) {
    if (blocked.contains(address) && !outwaitsBlock) {
      throw blockedError(address);
    }
    return queues.join(address, address.id()).stayingWhile(() -> outwaitsBlock);
  }

  /** Loop only. */
  void block(Address address) {
    blocked.add(address);
    queues.evictWaiters(address, blockedError(address));
  }

  /** Loop only. */
  void unblock(Address address) {
    blocked.remove(address);
  }

  Host host() {
    return host;
  }

  LockManager locks() {
    return locks;
  }

  TransactionManager transactions() {
    return transactions;
  }

  private static ProfileInactiveException blockedError(Address address) {
    return new ProfileInactiveException(
        address.id(), "it is blocked until a transaction's outcome is known");
  }
}
