package dev.escrow.internal.data;

import dev.escrow.ProfileId;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;

/** Turns one store's mail into JSON text and back, by the same rules as profiles. */
public interface MessageCodec<M> {
  /**
   * Encodes a message, as valid Unicode.
   *
   * @throws InvalidDataException if it would not read back equal
   */
  String encode(ProfileId recipient, M message);

  /**
   * Decodes a message.
   *
   * @throws IncompatibleDataException if it holds anything that this server would drop
   */
  M decode(ProfileId recipient, String json);
}
