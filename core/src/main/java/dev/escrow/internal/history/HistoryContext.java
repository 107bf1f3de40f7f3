package dev.escrow.internal.history;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.RawSchema;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.profile.Profiles;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.internal.tx.TransactionPlan;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The parts of a server, or of an operator's job, that restores and undos use.
 *
 * @param commit runs a transaction in the engine
 */
public record HistoryContext(
    EventLoop loop,
    StorageClient client,
    Callbacks callbacks,
    RandomSource random,
    Timings timings,
    Profiles profiles,
    Function<TransactionPlan<?>, CompletableFuture<Outcome>> commit) {
  /** The profile is opened as bytes, so that no validator, migration or damage is in the way. */
  Participation<RawSchema.Raw> enlist(ProfileId profile) {
    return profiles.enlistApart(Address.profile(profile), ProfileType.RAW);
  }

  /** The outcome of a plan that cannot be applied. */
  static CompletableFuture<Outcome> declined(String why) {
    return completedFuture(
        new Outcome.Aborted(AbortReason.DECLINED, why, Optional.empty(), Optional.empty()));
  }
}
