package dev.escrow.admin;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What {@link Admin#check} may need to know of a table that was restored from a backup. Immutable.
 *
 * @param backupTime needed if that is more than six days ago, since a record that the backup lost
 *     would otherwise be taken for one that was pruned
 * @param quantities JSON Pointers, in which {@code *} is any one step, to numbers that a repair may
 *     move by their difference. Any other value must be as the transaction found it.
 */
public record TableRestore(Optional<Instant> backupTime, List<String> quantities) {
  /** A recent backup, or none, and no quantities. */
  public static final TableRestore RECENT = new TableRestore(Optional.empty(), List.of());

  /** Refuses a quantity that is no JSON Pointer. */
  public TableRestore {
    requireNonNull(backupTime, "backupTime");
    quantities = List.copyOf(quantities);
    for (String quantity : quantities) {
      if (!quantity.startsWith("/")) {
        throw new IllegalArgumentException(
            "a quantity is a path such as /coins, not " + Printable.quote(quantity));
      }
    }
  }
}
