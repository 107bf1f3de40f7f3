package dev.escrow.admin;

import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileStore;
import java.time.Instant;
import java.util.List;

/**
 * How the operator restores profiles. Immutable.
 *
 * @param time each profile goes back to its newest checkpoint at or before this
 * @param quantities as for {@link ProfileStore#restore}. A list that is named here may hold an
 *     element twice, which the operator cannot otherwise know.
 * @param acceptConflicts whether to restore a profile without the changes that do not fit. That
 *     counts as resolved by hand. A conflict that leaves no result is never accepted.
 */
public record RestoreOptions(Instant time, List<String> quantities, boolean acceptConflicts) {
  public RestoreOptions {
    requireNonNull(time, "time");
    quantities = List.copyOf(quantities);
  }

  /** Restores only the profiles that have no conflict. */
  public static RestoreOptions to(Instant time, String... quantities) {
    return new RestoreOptions(time, List.of(quantities), false);
  }

  /** These options, with {@link #acceptConflicts()} on. */
  public RestoreOptions acceptingConflicts() {
    return new RestoreOptions(time, quantities, true);
  }
}
