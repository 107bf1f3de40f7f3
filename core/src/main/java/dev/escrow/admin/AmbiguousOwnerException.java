package dev.escrow.admin;

import dev.escrow.ProfileId;
import dev.escrow.internal.text.Texts;
import java.util.Collection;

/**
 * An owner's id is also the key of a profile that may be somebody else's, such as a guild's.
 * Nothing was changed or exported. Name the {@link Owner#playerStores} to settle it.
 */
public final class AmbiguousOwnerException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  /** Names the profiles that the id fits, and the stores that may hold players. */
  public AmbiguousOwnerException(
      String owner, Collection<ProfileId> profiles, Collection<String> stores) {
    super(
        ("the id %s fits %s, but a key may match it by chance; say in which of the stores %s the"
                + " keys are players' ids")
            .formatted(Texts.quote(owner), profiles, stores));
  }
}
