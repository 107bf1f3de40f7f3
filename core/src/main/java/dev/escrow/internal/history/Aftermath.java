package dev.escrow.internal.history;

import dev.escrow.Conflict;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a party's history since a transaction puts in the way of undoing it. Immutable.
 *
 * @param newest the latest transaction that has been looked at
 * @param last where the party's history stood then
 */
record Aftermath(Step party, Entry newest, @Nullable Link last, List<Conflict> conflicts) {
  /** Before anything since the transaction has been looked at. */
  static Aftermath of(Step party) {
    return new Aftermath(party, party.entry(), party.link(), List.of());
  }

  /** Looks at the transactions that have come since, up to this one. */
  CompletableFuture<Aftermath> upTo(HistoryContext context, @Nullable Link now) {
    return Trail.read(context.loop(), context.client(), party.profile(), last, now)
        .thenApply(trail -> followedBy(trail, now));
  }

  private Aftermath followedBy(Trail trail, @Nullable Link now) {
    List<Conflict> found = new ArrayList<>(conflicts);
    if (trail.reach() == Trail.Reach.START) {
      found.add(party.conflict(Conflict.Kind.DELETED, "it has been deleted or erased since"));
    } else if (trail.reach() == Trail.Reach.GAP) {
      String why = "the ledger no longer shows whether it has been taken back in another way";
      found.add(party.conflict(Conflict.Kind.PRUNED, why));
    }
    Entry earlier = newest;
    for (Step step : trail.steps()) {
      boolean movedHere = earlier.copied() && !step.entry().copied();
      if (step.entry().byOperator() && !movedHere) {
        found.add(
            step.conflict(Conflict.Kind.IMPORT, "an import since may have taken it back already"));
      } else if (step.isRestoreByHand()) {
        String why = "a restore since was resolved by hand, and may have taken it back already";
        found.add(step.conflict(Conflict.Kind.RESTORE, why));
      } else if (step.member().event() == Entry.Event.DELETED) {
        found.add(step.conflict(Conflict.Kind.DELETED, "it has been deleted since"));
      }
      earlier = step.entry();
    }
    return new Aftermath(party, earlier, now, List.copyOf(found));
  }
}
