package dev.escrow.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileId;
import dev.escrow.error.TooLargeException;
import dev.escrow.internal.codec.MessageCodec;
import dev.escrow.internal.tx.Inbox;
import dev.escrow.internal.tx.Letter;

/** The messages that one store accepts. Immutable. */
record Letters<M>(Class<M> type, MessageCodec<M> codec) {
  /** Encodes a message, or throws if the store cannot take it. */
  Letter write(ProfileId recipient, Object message) {
    if (!type.isInstance(requireNonNull(message, "message"))) {
      throw new IllegalArgumentException(
          "%s takes mail of type %s, not %s"
              .formatted(recipient.store(), type.getName(), message.getClass().getName()));
    }
    String letter = codec.encode(recipient, type.cast(message));
    int size = letter.getBytes(UTF_8).length;
    if (size > Inbox.MAX_LETTER_BYTES) {
      throw new TooLargeException(recipient, "a message", size, Inbox.MAX_LETTER_BYTES);
    }
    return new Letter(letter, codec.migrations());
  }
}
