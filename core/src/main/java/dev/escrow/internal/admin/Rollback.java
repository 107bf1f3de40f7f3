package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.admin.RestoreOptions;
import dev.escrow.admin.Restored;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.diff.ChangeLog;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.history.Quantities;
import dev.escrow.internal.history.RestorePlan;
import dev.escrow.internal.history.Restorer;
import dev.escrow.internal.profile.ProfileReader;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.runtime.Futures;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Restores a list of profiles, each in a transaction of its own. */
final class Rollback {
  /** A player who is trading may commit between a plan and its transaction. */
  private static final int MOST_PLANS = 5;

  private final Job job;
  private final Restorer restorer;
  private final RestoreOptions options;
  private final Quantities quantities;

  Rollback(Job job, RestoreOptions options, Quantities quantities) {
    this.job = job;
    this.restorer = new Restorer(job.history());
    this.options = options;
    this.quantities = quantities;
  }

  CompletableFuture<Void> run(Collection<ProfileId> profiles, Consumer<Restored> results) {
    return job.each(
        profiles,
        profile ->
            restore(profile, MOST_PLANS)
                .exceptionallyCompose(failure -> unlessUnreadable(profile, failure))
                .thenAccept(results));
  }

  private CompletableFuture<Restored> restore(ProfileId profile, int plansLeft) {
    return present(profile)
        .thenCompose(
            present ->
                restorer
                    .plan(profile, options.time(), quantities, ProfileType.RAW, present)
                    .thenCompose(plan -> carryOut(plan, present, plansLeft)));
  }

  /** Data that is damaged counts as none, since a checkpoint can replace it. */
  private CompletableFuture<byte[]> present(ProfileId profile) {
    return job.reader(Address.profile(profile))
        .read()
        .thenApply(
            it -> it.map(ProfileReader.Durable::data).map(data -> data.bytes()).orElse(new byte[0]))
        .exceptionallyCompose(
            failure ->
                Futures.cause(failure) instanceof CorruptDataException
                    ? completedFuture(new byte[0])
                    : failedFuture(failure));
  }

  private <T> CompletableFuture<Restored> carryOut(
      RestorePlan<T> plan, byte[] present, int plansLeft) {
    Checked<T> value = plan.value();
    if (plan.repeated()) {
      return completedFuture(bare(plan.profile(), Restored.Status.ALREADY_RESTORED));
    }
    if (value == null || !(plan.conflicts().isEmpty() || options.acceptConflicts())) {
      return report(plan, present, Restored.Status.CONFLICT);
    }
    return (plan.conflicts().isEmpty() ? restorer.apply(plan) : restorer.applyByHand(plan, value))
        .thenCompose(
            outcome -> {
              if (!(outcome instanceof Outcome.Aborted aborted)) {
                return report(plan, present, Restored.Status.RESTORED);
              }
              return switch (aborted.reason()) {
                case DECLINED, LOCK_LOST ->
                    plansLeft > 1
                        ? restore(plan.profile(), plansLeft - 1)
                        : report(plan, present, Restored.Status.LOCKED);
                case PROFILE_LOCKED, BUSY -> report(plan, present, Restored.Status.LOCKED);
                default ->
                    failedFuture(
                        aborted
                            .cause()
                            .orElseGet(() -> new IllegalStateException(aborted.message())));
              };
            });
  }

  private CompletableFuture<Restored> report(
      RestorePlan<?> plan, byte[] present, Restored.Status status) {
    return job.loop()
        .work(
            () ->
                new Restored(
                    plan.profile(),
                    status,
                    Optional.ofNullable(plan.checkpoint()),
                    plan.replayed(),
                    plan.conflicts(),
                    Optional.ofNullable(plan.value())
                        .map(
                            it ->
                                ChangeLog.between(present, it.bytes(), it.migrations().size())
                                    .read())));
  }

  /** One damaged record does not stop the rest of the list. */
  private static CompletableFuture<Restored> unlessUnreadable(
      ProfileId profile, Throwable failure) {
    Throwable cause = Futures.cause(failure);
    return cause instanceof CorruptDataException || cause instanceof IncompatibleDataException
        ? completedFuture(bare(profile, Restored.Status.UNREADABLE))
        : failedFuture(cause);
  }

  private static Restored bare(ProfileId profile, Restored.Status status) {
    return new Restored(profile, status, Optional.empty(), 0, List.of(), Optional.empty());
  }
}
