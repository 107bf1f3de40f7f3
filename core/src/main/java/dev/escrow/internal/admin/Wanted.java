package dev.escrow.internal.admin;

import dev.escrow.ProfileId;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A profile or an inbox as a file wants it.
 *
 * @param document null for an inbox that the file does not have
 * @param revision null if it was not exported, but written by hand
 * @param history as exported, newest first
 * @param newest the first entry of the file's history, even if that cannot be copied
 */
record Wanted(
    Address address,
    @Nullable Document document,
    @Nullable Revision revision,
    List<Recorded> history,
    @Nullable Entry newest) {
  /** A file's profile and its inbox. The profile is null if the file has only mail for it. */
  record Profile(@Nullable Wanted data, Wanted inbox) {
    ProfileId id() {
      return inbox.address.id();
    }
  }

  boolean isEdited() {
    return document != null
        && (revision == null || !revision.content().equals(document.revision()));
  }
}
