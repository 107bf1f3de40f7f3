package dev.escrow.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.ProfileId;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.data.json.Json;
import dev.escrow.internal.data.value.Refusal;
import dev.escrow.internal.holding.Viewer;
import dev.escrow.internal.record.Head;
import dev.escrow.internal.tx.Inbox;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * What a profile or an inbox holds, in the form in which it is exported, compared and imported.
 * Immutable; any thread.
 */
final class Document {
  private static final int REVISION_BYTES = 12;

  private final List<String> owners;
  private final List<String> migrations;
  private final byte[] bytes;
  private final boolean json;
  private final List<String> letters;

  private Document(
      List<String> owners,
      List<String> migrations,
      byte[] bytes,
      boolean json,
      List<String> letters) {
    this.owners = owners;
    this.migrations = migrations;
    this.bytes = bytes;
    this.json = json;
    this.letters = letters;
  }

  static Document ofProfile(List<String> owners, List<String> migrations, byte[] data) {
    Optional<byte[]> compact = Verbatim.compact(data);
    return new Document(owners, migrations, compact.orElse(data), compact.isPresent(), List.of());
  }

  /** The letters are compact JSON. */
  static Document ofInbox(List<String> letters) {
    byte[] bytes =
        Json.STANDARD
            .bind(Json.STANDARD.typeOf(Inbox.class))
            .write(new Inbox(letters), Integer.MAX_VALUE);
    return new Document(List.of(), List.of(), bytes, true, letters);
  }

  /** Reads what is saved at an address, if anything is. */
  static Optional<Document> of(Viewer.Durable durable) {
    if (durable.data() == null) {
      return Optional.empty();
    }
    Head head = durable.head();
    byte[] bytes = durable.data().bytes();
    return Optional.of(
        head.address().inbox()
            ? ofInbox(lettersIn(head.address().id(), bytes))
            : ofProfile(head.content().owners(), head.content().migrations(), bytes));
  }

  List<String> owners() {
    return owners;
  }

  List<String> migrations() {
    return migrations;
  }

  byte[] bytes() {
    return bytes;
  }

  boolean isJson() {
    return json;
  }

  List<String> letters() {
    return letters;
  }

  /** A digest of the content alone, which a lock, a snapshot or an idle save leaves as it is. */
  String revision() {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (List<String> texts : List.of(owners, migrations)) {
        texts.forEach(text -> digest.update((text.length() + ":" + text).getBytes(UTF_8)));
        digest.update((byte) ';');
      }
      return HexFormat.of().formatHex(digest.digest(bytes), 0, REVISION_BYTES);
    } catch (NoSuchAlgorithmException impossible) {
      throw new AssertionError("every JDK has SHA-256", impossible);
    }
  }

  private static List<String> lettersIn(ProfileId id, byte[] bytes) {
    List<String> letters = new ArrayList<>();
    try {
      Json json = Json.STANDARD;
      Inbox inbox = (Inbox) json.bind(json.typeOf(Inbox.class)).read(bytes, Refusal::corrupt);
      for (String letter : inbox.letters()) {
        byte[] stored = letter.getBytes(UTF_8);
        letters.add(new String(Verbatim.compact(stored).orElse(stored), UTF_8));
      }
    } catch (Refusal damage) {
      throw new CorruptDataException(id, "its inbox is damaged", damage);
    }
    return List.copyOf(letters);
  }
}
