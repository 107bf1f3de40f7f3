package dev.escrow.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.codec.SchemaSettings;
import dev.escrow.internal.codec.json.Json;
import dev.escrow.internal.codec.value.Refusal;
import dev.escrow.internal.diff.Canonical;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.mail.Inbox;
import dev.escrow.internal.mail.InboxSchema;
import dev.escrow.internal.mail.Letter;
import dev.escrow.internal.profile.ProfileReader;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a profile or an inbox holds, in the form in which it is exported, compared and imported.
 * Immutable. Making one takes a while, so workers do.
 */
final class Document {
  private static final int REVISION_BYTES = 12;

  /** A document to store, and how it differs from the one before. */
  record Edited(Document document, List<String> changes) {}

  private final List<String> owners;
  private final List<String> migrations;
  private final byte[] bytes;
  private final @Nullable List<Letter> letters;
  private final boolean json;
  private final String revision;

  private Document(
      List<String> owners,
      List<String> migrations,
      byte[] bytes,
      @Nullable List<Letter> letters,
      boolean json) {
    this.owners = owners;
    this.migrations = migrations;
    this.bytes = bytes;
    this.letters = letters;
    this.json = json;
    this.revision = digest();
  }

  /** Data that must be JSON, and compact. Throws a {@link Refusal} if no server could parse it. */
  static Document ofJson(List<String> owners, List<String> migrations, byte[] data) {
    return new Document(owners, migrations, data, null, true);
  }

  /** Data from any codec. */
  static Document ofBytes(List<String> owners, List<String> migrations, byte[] data) {
    Optional<byte[]> compact = Verbatim.compact(data);
    try {
      return new Document(owners, migrations, compact.orElse(data), null, compact.isPresent());
    } catch (Refusal | ArithmeticException pastTheLimitsOfJson) {
      return new Document(owners, migrations, data, null, false);
    }
  }

  /** As {@link #ofJson}, of each letter. */
  static Document ofInbox(List<Letter> letters) {
    return new Document(
        List.of(), List.of(), InboxSchema.encode(new Inbox(letters)), letters, true);
  }

  /** Reads what is saved at an address, if anything is. */
  static Optional<Document> of(ProfileReader.Durable durable) {
    Head head = durable.head();
    Content content = head.content();
    return Optional.ofNullable(durable.data())
        .map(data -> of(head.address(), content.owners(), content.migrations(), data.bytes()));
  }

  /** Reads an address's stored bytes. */
  static Document of(Address address, List<String> owners, List<String> migrations, byte[] bytes) {
    if (!address.inbox()) {
      return ofBytes(owners, migrations, bytes);
    }
    try {
      return ofInbox(InboxSchema.decode(bytes).letters());
    } catch (Refusal damage) {
      throw new CorruptDataException(address.id(), "its mail is damaged", damage);
    }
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

  List<Letter> letters() {
    return letters == null ? List.of() : letters;
  }

  /** A digest of the content alone, which a lock, a snapshot or an idle save leaves as it is. */
  String revision() {
    return revision;
  }

  /** This document as it would replace a stored one; null if there is none, or it is damaged. */
  Edited over(@Nullable Document stored) {
    if (stored == null) {
      return new Edited(this, List.of("all of it is new"));
    }
    List<String> usual = Messages.usualMigrations(stored.letters(), List.of());
    List<String> changes = new ArrayList<>();
    changes.addAll(Preview.of("owners", treeOf(stored.owners), treeOf(owners)));
    changes.addAll(Preview.of("migrations", treeOf(stored.migrations), treeOf(migrations)));
    JsonNode before = stored.tree(usual);
    JsonNode after = Respelling.of(before, tree(usual));
    changes.addAll(Preview.of(letters == null ? "data" : "inbox", before, after));
    if (!json || !stored.json) {
      return new Edited(this, List.copyOf(changes));
    }
    Document respelled =
        letters == null
            ? ofJson(owners, migrations, Json.STANDARD.print(after, Integer.MAX_VALUE))
            : ofInbox(Messages.lettersOf(after, usual));
    int limit = letters == null ? SchemaSettings.MAX_BYTES : Inbox.MAX_BYTES;
    return new Edited(respelled.bytes.length <= limit ? respelled : this, List.copyOf(changes));
  }

  private JsonNode tree(List<String> usualMigrations) {
    if (letters != null) {
      return Messages.treeOf(letters, usualMigrations);
    }
    return json ? Json.STANDARD.parse(bytes) : JsonNodeFactory.instance.binaryNode(bytes);
  }

  private String digest() {
    MessageDigest digest = Journal.sha256();
    for (JsonNode part : List.of(treeOf(owners), treeOf(migrations), tree(List.of()))) {
      Canonical.write(part, piece -> digest.update(piece.getBytes(UTF_8)));
    }
    return HexFormat.of().formatHex(digest.digest(), 0, REVISION_BYTES);
  }

  private static JsonNode treeOf(List<String> texts) {
    ArrayNode tree = JsonNodeFactory.instance.arrayNode();
    texts.forEach(tree::add);
    return tree;
  }
}
