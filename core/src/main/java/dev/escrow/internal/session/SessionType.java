package dev.escrow.internal.session;

import dev.escrow.ProfileId;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.tx.Inbox;
import dev.escrow.internal.tx.Letter;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a store's sessions have in common. Immutable.
 *
 * @param mail null if the store receives none
 */
public record SessionType<T>(
    ProfileType<T> source, Listeners<T> listeners, @Nullable Mail<T> mail) {
  /**
   * How a store claims its mail.
   *
   * @param handler given the recipient and a letter, the change that the letter makes
   */
  public record Mail<T>(
      ProfileType<Inbox> inboxes, BiFunction<ProfileId, Letter, UnaryOperator<T>> handler) {}
}
