package dev.escrow.internal.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileId;
import dev.escrow.error.TooLargeException;
import dev.escrow.internal.codec.MessageCodec;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.lock.LockManager;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.shared.SharedProfiles;
import dev.escrow.internal.tx.ProfileHandle;
import dev.escrow.internal.tx.Recipients;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** One store's mail: how a message reaches an inbox, and what it does to a profile. Any thread. */
public record Mailroom<T, M>(
    SharedProfiles shared,
    LockManager locks,
    Class<M> type,
    MessageCodec<M> codec,
    BiFunction<T, M, T> handler) {
  private static final ProfileType<Inbox> INBOXES = new ProfileType<>(InboxSchema.INSTANCE, null);

  /** An inbox is a shared profile. */
  public ProfileHandle<Inbox> inboxOf(ProfileId recipient) {
    return shared.handle(Address.inboxOf(recipient), INBOXES);
  }

  /** Encodes a message, or throws if the store cannot take it. */
  public Recipients.Delivery<Inbox> address(ProfileId recipient, Object message) {
    if (!type.isInstance(requireNonNull(message, "message"))) {
      throw new IllegalArgumentException(
          "%s takes mail of type %s, not %s"
              .formatted(recipient.store(), type.getName(), message.getClass().getName()));
    }
    Letter letter = new Letter(codec.encode(recipient, type.cast(message)), codec.migrations());
    int size = letter.json().getBytes(UTF_8).length;
    if (size > Inbox.MAX_LETTER_BYTES) {
      throw new TooLargeException(recipient, "a message", size, Inbox.MAX_LETTER_BYTES);
    }
    return new Recipients.Delivery<>(
        inboxOf(recipient),
        inbox -> inbox.plus(recipient, letter),
        () -> locks.notifyOfMail(recipient));
  }

  /** The change that a letter makes to its recipient. */
  UnaryOperator<T> effectOf(ProfileId recipient, Letter letter) {
    return profile ->
        handler.apply(profile, codec.decode(recipient, letter.json(), letter.migrations()));
  }
}
