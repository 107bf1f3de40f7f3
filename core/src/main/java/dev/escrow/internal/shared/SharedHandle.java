package dev.escrow.internal.shared;

import static java.util.Objects.requireNonNull;

import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.SharedProfile;
import dev.escrow.Timings;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.profile.Owners;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.tx.PerCallTimings;
import dev.escrow.internal.tx.ProfileHandle;
import dev.escrow.internal.tx.Recipients;
import dev.escrow.internal.tx.TransactionManager;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A handle on a shared profile: a name and settings, with no state. Any thread. */
record SharedHandle<T>(
    SharedProfiles shared,
    Address address,
    ProfileType<T> type,
    @Nullable Recipients mail,
    @Nullable List<String> owners,
    boolean mustExist,
    Timings timings)
    implements SharedProfile<T>, ProfileHandle<T> {
  @Override
  public ProfileId id() {
    return address.id();
  }

  @Override
  public CompletableFuture<T> updateAndSave(UnaryOperator<T> change) {
    return shared.update(this, requireNonNull(change, "change"));
  }

  @Override
  public CompletableFuture<Integer> claimMail() {
    return requireMail().claim(this);
  }

  @Override
  public CompletableFuture<Outcome> send(String id, Object message) {
    return requireMail().send(this, id, requireNonNull(message, "message"));
  }

  @Override
  public SharedProfile<T> withOwners(Set<String> named) {
    return new SharedHandle<>(
        shared, address, type, mail, Owners.checked(named), mustExist, timings);
  }

  @Override
  public SharedProfile<T> withTimings(UnaryOperator<Timings> change) {
    return new SharedHandle<>(
        shared, address, type, mail, owners, mustExist, PerCallTimings.of(timings, change));
  }

  @Override
  public TransactionManager transactions() {
    return shared.transactions();
  }

  @Override
  public Object identity() {
    return address;
  }

  @Override
  public Participation<T> enlist() {
    return shared.enlist(this, Participation.Patience.ORDINARY);
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
