package dev.escrow.admin;

import dev.escrow.internal.text.Texts;
import java.util.List;
import java.util.Set;

/**
 * A person whose data is to be exported or erased. Immutable.
 *
 * <p>A profile that was never given owners is owned by its key, so player 42 and guild 42 look
 * alike. Where that leaves a doubt, a call fails with an {@link AmbiguousOwnerException}.
 *
 * @param playerStores the stores whose keys are people's ids. If any is named, a profile in another
 *     store is not this owner's merely because of its key.
 */
public record Owner(String id, Set<String> playerStores) {
  /** Checks the id and the names. */
  public Owner {
    Texts.requireKey(id, "owner");
    playerStores.forEach(store -> Texts.requireName(store, "store name"));
    playerStores = Set.copyOf(playerStores);
  }

  /** The owner with this id, who is known by key in these stores. */
  public static Owner of(String id, String... playerStores) {
    return new Owner(id, Set.copyOf(List.of(playerStores)));
  }
}
