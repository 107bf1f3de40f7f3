package dev.escrow.admin;

import dev.escrow.ProfileId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A value that a profile once had. Immutable.
 *
 * @param written when that value was written
 * @param json the data, unless the store's codec writes something else
 */
public record PastProfile(
    ProfileId id,
    Instant written,
    List<String> owners,
    List<String> migrations,
    int bytes,
    Optional<String> json) {}
