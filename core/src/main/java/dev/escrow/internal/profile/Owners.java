package dev.escrow.internal.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.internal.text.Texts;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The rules for a profile's owners. Any thread. */
public final class Owners {
  private static final int MOST = 256;

  /** Leaves a head room for its data, whatever the alphabet. */
  private static final int MOST_BYTES = 64 * 1024;

  private Owners() {}

  /** Checks owners that the game names, and sorts them, so that equal sets are stored alike. */
  public static List<String> checked(Set<String> owners) {
    if (owners.size() > MOST) {
      throw new IllegalArgumentException(
          "a profile may have " + MOST + " owners, not " + owners.size());
    }
    owners.forEach(owner -> Texts.requireKey(owner, "owner"));
    int bytes = owners.stream().mapToInt(owner -> owner.getBytes(UTF_8).length).sum();
    if (bytes > MOST_BYTES) {
      throw new IllegalArgumentException(
          "a profile's owners may take " + MOST_BYTES + " bytes, not " + bytes);
    }
    return owners.stream().sorted().toList();
  }

  /** The owners for the game to read. */
  public static Set<String> asSet(List<String> owners) {
    return Collections.unmodifiableSet(new LinkedHashSet<>(owners));
  }
}
