package dev.escrow.internal.codec;

import dev.escrow.ProfileId;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;
import java.util.List;

/** Turns one store's mail into JSON text and back, by the same rules as profiles. */
public interface MessageCodec<M> {
  /**
   * Encodes a message, as valid Unicode.
   *
   * @throws InvalidDataException if it would not read back equal
   */
  String encode(ProfileId recipient, M message);

  /** The list to store beside each message that this server encodes. */
  List<String> migrations();

  /**
   * Decodes a message, after the message functions of the migrations that its sender lacked.
   *
   * @throws IncompatibleDataException if its sender had a plain migration that this server lacks,
   *     or if it holds anything that this server would drop
   * @throws InvalidDataException if a message function throws
   */
  M decode(ProfileId recipient, String json, List<String> sendersMigrations);
}
