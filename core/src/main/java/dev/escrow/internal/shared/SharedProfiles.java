package dev.escrow.internal.shared;

import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileId;
import dev.escrow.SharedProfile;
import dev.escrow.Timings;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.profile.Profiles;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.tx.ProfileHandle;
import dev.escrow.internal.tx.Recipients;
import dev.escrow.internal.tx.TransactionManager;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes a server's handles on shared profiles, and batches their updates. Any thread. */
public final class SharedProfiles {
  private final Callbacks callbacks;
  private final Timings timings;
  private final Profiles profiles;
  private final TransactionManager transactions;
  private final Map<Address, UpdateBatch<?>> openBatches = new HashMap<>();

  public SharedProfiles(
      Callbacks callbacks, Timings timings, Profiles profiles, TransactionManager transactions) {
    this.callbacks = callbacks;
    this.timings = timings;
    this.profiles = profiles;
    this.transactions = transactions;
  }

  /** A handle for the game. */
  public <T> SharedProfile<T> profile(
      ProfileId id, ProfileType<T> type, @Nullable Recipients mail, boolean mustExist) {
    return new SharedHandle<>(this, Address.profile(id), type, mail, null, mustExist, timings);
  }

  /** A handle for Escrow's own use. */
  public <T> ProfileHandle<T> handle(Address address, ProfileType<T> type) {
    return new SharedHandle<>(this, address, type, null, null, false, timings);
  }

  /** A part in a transaction that goes ahead of all who wait for the profile. */
  public <T> Participation<T> enlistFirst(Address address, ProfileType<T> type) {
    return profiles.enlistShared(
        address, type, new Participation.Terms(null, false, Participation.Patience.JUMPS_LINE));
  }

  <T> CompletableFuture<T> update(SharedHandle<T> handle, UnaryOperator<T> change) {
    return callbacks.serve("updateAndSave", () -> addToBatch(handle, change));
  }

  <T> Participation<T> enlist(SharedHandle<T> handle, Participation.Patience patience) {
    return profiles.enlistShared(
        handle.address(),
        handle.type(),
        new Participation.Terms(handle.owners(), handle.mustExist(), patience));
  }

  public TransactionManager transactions() {
    return transactions;
  }

  /** Adds an update to the profile's open batch, or starts another. On the loop. */
  private <T> CompletableFuture<T> addToBatch(SharedHandle<T> handle, UnaryOperator<T> change) {
    Address address = handle.address();
    UpdateBatch<?> open = openBatches.get(address);
    CompletableFuture<T> joined = open == null ? null : open.offer(handle, change);
    if (joined != null) {
      return joined;
    }
    UpdateBatch<T> batch = new UpdateBatch<>(handle);
    CompletableFuture<T> first = requireNonNull(batch.offer(handle, change));
    openBatches.put(address, batch);
    batch
        .run(enlist(handle, Participation.Patience.OUTWAITS_DOUBT))
        .thenRun(() -> openBatches.remove(address, batch));
    return first;
  }
}
