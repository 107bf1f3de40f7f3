package dev.escrow.internal.history;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.Conflict;
import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.RawSchema;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.HistoryStamp;
import dev.escrow.internal.format.Restoration;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.profile.StoredProfile;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.tx.TransactionPlan;
import dev.escrow.internal.tx.Workspace;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Plans restores and commits them.
 *
 * <p>Invariant: a plan accounts for every transaction up to the head's link that it saw, and
 * commits only if under the lock that link is still the newest.
 */
public record Restorer(HistoryContext context) {
  /**
   * Writes nothing.
   *
   * @param type a raw one cannot cross a migration
   * @param present the data as it is now, which tells a raw type what lists are no sets; or empty
   */
  public <T> CompletableFuture<RestorePlan<T>> plan(
      ProfileId profile, Instant time, Quantities quantities, ProfileType<T> type, byte[] present) {
    String id = "restore-" + context.random().token();
    Instant to = new Restoration(time, false).to();
    return new Checkpoints(context.loop(), context.client(), profile)
        .at(to)
        .thenCompose(
            found -> {
              Content now = found.now();
              Conflict obstacle = obstacleIn(found, profile);
              if (obstacle != null) {
                return completedFuture(
                    new RestorePlan<T>(
                        id, profile, type, to, now, null, 0, null, List.of(obstacle), false));
              }
              Checkpoints.Past past = requireNonNull(found.past());
              Function<Trail, RestorePlan<T>> replay =
                  trail -> {
                    Rebuild<T> rebuild =
                        new Rebuild<>(profile, type.schema(), quantities, now, past);
                    Checked<T> value = rebuild.run(trail, present).orElse(null);
                    return new RestorePlan<>(
                        id,
                        profile,
                        type,
                        to,
                        now,
                        past.written(),
                        rebuild.replayed(),
                        value,
                        rebuild.conflicts(),
                        wasRestoredTo(to, trail));
                  };
              return Trail.read(context.loop(), context.client(), profile, past.last(), now.last())
                  .thenCompose(trail -> context.callbacks().runOnWorker(() -> replay.apply(trail)));
            });
  }

  /** Commits a plan that has no conflict. */
  public <T> CompletableFuture<Outcome> apply(RestorePlan<T> plan) {
    return plan.conflicts().isEmpty()
        ? commit(plan, requireNonNull(plan.value()), false)
        : HistoryContext.declined("the restore has conflicts");
  }

  /** Commits another value in place of the plan's. */
  public <T> CompletableFuture<Outcome> applyByHand(RestorePlan<T> plan, Checked<T> value) {
    return plan.seen().history() == null || plan.seen().data() == null
        ? HistoryContext.declined("there is no such profile, or it keeps no history")
        : commit(plan, value, true);
  }

  /** Even a value that changes nothing is written, so that the ledger shows the restore as done. */
  private <T> CompletableFuture<Outcome> commit(
      RestorePlan<T> plan, Checked<T> value, boolean byHand) {
    Address address = Address.profile(plan.profile());
    Participation<RawSchema.Raw> party = context.enlist(plan.profile());
    Function<Workspace, Boolean> body =
        workspace -> {
          StoredProfile<?> stored = party.stored();
          if (!Objects.equals(stored.last(), plan.seen().last())
              || !requireNonNull(plan.seen().history()).isSameLife(stored.history())) {
            workspace.abort("the profile has had a transaction since the plan; make another");
          }
          stored.requestCheckpoint();
          stored.attributeDraft(plan.type().attributesOf(value));
          workspace
              .<RawSchema.Raw>draftOf(address)
              .set(new RawSchema.Raw(value.bytes(), value.migrations()));
          return true;
        };
    return context
        .commit()
        .apply(
            new TransactionPlan<>(
                Map.of(address, party),
                plan.id(),
                TransactionPlan.Kind.TRANSACTION,
                "restored to " + plan.time() + (byHand ? ", and resolved by hand" : ""),
                false,
                context.timings(),
                body,
                Futures::done,
                List.of(),
                new Restoration(plan.time(), byHand)));
  }

  private static @Nullable Conflict obstacleIn(Checkpoints.Found found, ProfileId profile) {
    HistoryStamp stamp = found.now().history();
    Checkpoints.Past past = found.past();
    if (stamp == null) {
      String why = "there is no such profile, or it has not been written with keepHistory on";
      return Step.conflictOf(profile, Conflict.Kind.NO_CHECKPOINT, why);
    }
    if (past == null) {
      String hint = found.oldest() == null ? "" : "; the oldest is of " + found.oldest();
      return Step.conflictOf(
          profile, Conflict.Kind.NO_CHECKPOINT, "no value is known for that time" + hint);
    }
    return past.life() != stamp.life() || found.now().data() == null
        ? Step.conflictOf(profile, Conflict.Kind.DELETED, "it has been deleted since that time")
        : null;
  }

  private static boolean wasRestoredTo(Instant time, Trail trail) {
    return trail.steps().stream()
        .map(step -> step.entry().restoration())
        .anyMatch(it -> it != null && it.to().equals(time));
  }
}
