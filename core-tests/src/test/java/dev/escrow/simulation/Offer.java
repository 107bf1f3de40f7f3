package dev.escrow.simulation;

import dev.escrow.ProfileId;
import dev.escrow.simulation.model.Goods;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that any server may attempt, any number of times. Immutable.
 *
 * @param parties for a trade, the first gives the goods and each other pays the next a coin
 * @param witnesses how many of the last parties the body only reads
 * @param recipient who gets the goods by mail, if the second party does not get them at once
 */
record Offer(
    Kind kind,
    @Nullable String id,
    List<ProfileId> parties,
    int witnesses,
    Goods goods,
    @Nullable ProfileId recipient) {

  enum Kind {
    TRADE,
    /** A trade whose body throws after it has changed its drafts. */
    BUGGY_TRADE,
    /** A trade that leaves its last trader in debt, which the validator refuses. */
    INVALID_TRADE,
    /** Deletes the first party. Its goods go to the second, if there is one. */
    DELETION,
    /** Takes a letter from the recipient's inbox, and gives its goods to the first party. */
    INTERCEPTION,
    /** A purchase that mints the goods. */
    RECEIPT,
    /** Mail from outside any profile, which mints the goods. */
    GIFT
  }

  boolean onlyReads(ProfileId party) {
    return parties.indexOf(party) >= parties.size() - witnesses;
  }

  Offer withParties(List<ProfileId> others) {
    return new Offer(kind, id, others, Math.min(witnesses, others.size() - 1), goods, recipient);
  }

  @Override
  public String toString() {
    return "%s of %s among %s%s%s"
        .formatted(
            kind,
            goods,
            parties,
            witnesses == 0 ? "" : ", the last " + witnesses + " only read",
            recipient == null ? "" : ", by mail to " + recipient);
  }
}
