package dev.escrow;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What a transaction did to one party. Immutable.
 *
 * @param migrations how many migrations the data had had, which says what shape the paths refer to
 * @param list in order; empty if the party was only read, and unless the status is {@code KEPT}
 */
public record Changes(Status status, int migrations, List<Change> list) {
  /** Whether the list is there. */
  public enum Status {
    /** The list is complete. */
    KEPT,
    /** The changes took more than 4 KiB. */
    TOO_LARGE,
    /** The store has turned them off, or its data is not JSON. */
    TURNED_OFF,
    /** Release 0.1.0 wrote the entry, or the party was erased or left out of an export. */
    ABSENT
  }

  /** The changes that take these back. */
  public Changes inverse() {
    List<Change> backwards = new ArrayList<>(list.stream().map(Change::inverse).toList());
    Collections.reverse(backwards);
    return new Changes(status, migrations, List.copyOf(backwards));
  }
}
