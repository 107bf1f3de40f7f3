package dev.escrow.internal.session;

import dev.escrow.internal.mail.Mailroom;
import dev.escrow.internal.profile.ProfileType;
import org.jspecify.annotations.Nullable;

/**
 * What a store's sessions have in common. Immutable.
 *
 * @param mail null if the store receives none
 */
public record SessionType<T>(
    ProfileType<T> profile, Listeners<T> listeners, @Nullable Mailroom<T, ?> mail) {}
