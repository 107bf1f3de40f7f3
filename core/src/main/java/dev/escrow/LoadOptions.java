package dev.escrow;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * How to load a profile. Immutable.
 *
 * @param owners replaces the stored owners; otherwise they stay, and a new profile's is its key
 * @param askHolder whether to ask a live holder to let go, or only wait for it
 * @param waitLimit replaces {@link Timings#waitLimit()}
 */
public record LoadOptions(
    Optional<Set<String>> owners, boolean askHolder, Optional<Duration> waitLimit) {
  /** Keeps the owners, and asks the holder. */
  public static LoadOptions defaults() {
    return new LoadOptions(Optional.empty(), true, Optional.empty());
  }

  /** Names the people whose data this is, at most 256, for the policy and for erasure. */
  public LoadOptions withOwners(Set<String> owners) {
    return new LoadOptions(Optional.of(Set.copyOf(owners)), askHolder, waitLimit);
  }

  /** Never ends another session. */
  public LoadOptions withoutAskingHolder() {
    return new LoadOptions(owners, false, waitLimit);
  }

  /** How long to wait for a holder. Zero means "only if the profile is free now". */
  public LoadOptions withWaitLimit(Duration limit) {
    return new LoadOptions(owners, askHolder, Optional.of(limit));
  }
}
