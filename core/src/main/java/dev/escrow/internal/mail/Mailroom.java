package dev.escrow.internal.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileId;
import dev.escrow.error.TooLargeException;
import dev.escrow.internal.codec.MessageCodec;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.lock.LockManager;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.shared.SharedProfiles;
import dev.escrow.internal.tx.ProfileHandle;
import dev.escrow.internal.tx.Recipients;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** One store's mail: how a message reaches an inbox, and what it does to a profile. Any thread. */
public final class Mailroom<T, M> {
  private final ProfileType<Inbox> inboxes;
  private final SharedProfiles shared;
  private final LockManager locks;
  private final Class<M> type;
  private final MessageCodec<M> codec;
  private final BiFunction<T, M, T> handler;

  public Mailroom(
      SharedProfiles shared,
      LockManager locks,
      Class<M> type,
      MessageCodec<M> codec,
      BiFunction<T, M, T> handler,
      boolean recordsChanges) {
    this.inboxes = new ProfileType<>(InboxSchema.INSTANCE, null, recordsChanges);
    this.shared = shared;
    this.locks = locks;
    this.type = type;
    this.codec = codec;
    this.handler = handler;
  }

  /** An inbox is a shared profile. */
  public ProfileHandle<Inbox> inboxOf(ProfileId recipient) {
    return shared.handle(Address.inboxOf(recipient), inboxes);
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

  /**
   * The inbox's part in a claim, which goes ahead of the senders because it makes room for them.
   */
  Participation<Inbox> enlistForClaim(ProfileId recipient) {
    return shared.enlistFirst(Address.inboxOf(recipient), inboxes);
  }

  /** The change that a letter makes to its recipient. */
  UnaryOperator<T> effectOf(ProfileId recipient, Letter letter) {
    return profile ->
        handler.apply(profile, codec.decode(recipient, letter.json(), letter.migrations()));
  }
}
