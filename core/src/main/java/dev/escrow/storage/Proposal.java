package dev.escrow.storage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request to commit a transaction's attempt, or to rule it out. {@link #applyTo} defines it.
 *
 * @param key the journal record
 * @param attempt the attempt's token
 * @param entry the ledger entry of a commit; null to rule the attempt out
 * @param epoch the record's epoch, should this proposal create it
 * @param format the record's format, should this proposal create it
 * @param time the proposer's wall clock, in milliseconds; only pruning reads it
 */
public record Proposal(
    Key key, String attempt, @Nullable Value entry, long epoch, long format, long time) {
  /** The field that holds the record's format, a whole number. */
  public static final String FORMAT = "format";

  /** The field that holds the committed attempt, a text. */
  public static final String WINNER = "winner";

  /** The field that holds the winner's ledger entry. */
  public static final String ENTRY = "entry";

  /**
   * The field that lists attempts that can no longer become the winner, as texts. It is a set: an
   * adapter may reorder it, may leave it out when empty, and may add to it though there is a
   * winner, which always stands.
   */
  public static final String RULED_OUT = "ruledOut";

  /** The field that holds the time of the latest proposal, a whole number. */
  public static final String TOUCHED = "touched";

  /**
   * Returns the record after this proposal. The first winner stands, an attempt that was ruled out
   * never wins, and even a losing proposal raises the sequence, so that pruning notices it.
   */
  public Item applyTo(@Nullable Item stored) {
    Map<String, Value> fields = new HashMap<>(stored == null ? Map.of() : stored.fields());
    fields.putIfAbsent(FORMAT, new Value.Whole(format));
    fields.put(TOUCHED, new Value.Whole(time));

    Value token = new Value.Text(attempt);
    List<Value> ruledOut =
        fields.get(RULED_OUT) instanceof Value.Values listed ? listed.values() : List.of();
    if (!fields.containsKey(WINNER) && !ruledOut.contains(token)) {
      if (entry != null) {
        fields.put(WINNER, token);
        fields.put(ENTRY, entry);
      } else {
        List<Value> longer = new ArrayList<>(ruledOut);
        longer.add(token);
        fields.put(RULED_OUT, new Value.Values(longer));
      }
    }
    Version before = stored == null ? new Version(epoch, 0) : stored.version();
    return new Item(key, new Version(before.epoch(), before.sequence() + 1), fields);
  }
}
