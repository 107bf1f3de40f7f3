package dev.escrow.internal.history;

import dev.escrow.Conflict;
import dev.escrow.ProfileId;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.profile.ProfileType;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a restore would store, and what it relies on. Immutable.
 *
 * @param id the transaction's, so that a plan commits at most once
 * @param seen the head's content when the plan was made
 * @param checkpoint when the value that it starts from was written
 * @param value without the changes that did not fit; null if a conflict left none
 * @param repeated whether the profile has been restored to this very time before
 */
public record RestorePlan<T>(
    String id,
    ProfileId profile,
    ProfileType<T> type,
    Instant time,
    Content seen,
    @Nullable Instant checkpoint,
    int replayed,
    @Nullable Checked<T> value,
    List<Conflict> conflicts,
    boolean repeated) {}
