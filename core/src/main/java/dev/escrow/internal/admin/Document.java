package dev.escrow.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.data.SchemaSettings;
import dev.escrow.internal.data.json.Json;
import dev.escrow.internal.data.value.Refusal;
import dev.escrow.internal.holding.Viewer;
import dev.escrow.internal.record.Head;
import dev.escrow.internal.record.Journal;
import dev.escrow.internal.tx.Inbox;
import dev.escrow.internal.tx.InboxSchema;
import dev.escrow.internal.tx.Letter;
import java.security.MessageDigest;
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
  private final @Nullable List<String> letters;
  private final boolean json;
  private final String revision;

  private Document(
      List<String> owners,
      List<String> migrations,
      byte[] bytes,
      @Nullable List<String> letters,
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
  static Document ofInbox(List<String> letters) {
    byte[] bytes =
        InboxSchema.encode(
            new Inbox(letters.stream().map(it -> new Letter(it, List.of())).toList()));
    return new Document(List.of(), List.of(), bytes, letters, true);
  }

  /** Reads what is saved at an address, if anything is. */
  static Optional<Document> of(Viewer.Durable durable) {
    if (durable.data() == null) {
      return Optional.empty();
    }
    Head head = durable.head();
    byte[] bytes = durable.data().bytes();
    if (!head.address().inbox()) {
      return Optional.of(ofBytes(head.content().owners(), head.content().migrations(), bytes));
    }
    try {
      return Optional.of(
          ofInbox(InboxSchema.decode(bytes).letters().stream().map(Letter::json).toList()));
    } catch (Refusal damage) {
      throw new CorruptDataException(head.address().id(), "its inbox is damaged", damage);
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

  List<String> letters() {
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
    Edits edits = new Edits();
    edits.apply("owners", treeOf(stored.owners), treeOf(owners));
    edits.apply("migrations", treeOf(stored.migrations), treeOf(migrations));
    JsonNode data = edits.apply(letters == null ? "data" : "inbox", stored.tree(), tree());
    if (!json || !stored.json) {
      return new Edited(this, edits.lines());
    }
    Document respelled =
        letters == null
            ? ofJson(owners, migrations, print(data))
            : ofInbox(data.valueStream().map(it -> new String(print(it), UTF_8)).toList());
    int limit = letters == null ? SchemaSettings.MAX_BYTES : Inbox.MAX_BYTES;
    return new Edited(respelled.bytes.length <= limit ? respelled : this, edits.lines());
  }

  private JsonNode tree() {
    if (letters == null) {
      return json ? Json.STANDARD.parse(bytes) : JsonNodeFactory.instance.binaryNode(bytes);
    }
    ArrayNode messages = JsonNodeFactory.instance.arrayNode();
    letters.forEach(letter -> messages.add(Json.STANDARD.parse(letter.getBytes(UTF_8))));
    return messages;
  }

  private String digest() {
    MessageDigest digest = Journal.sha256();
    for (JsonNode part : List.of(treeOf(owners), treeOf(migrations), tree())) {
      Edits.spell(part, token -> digest.update((token.length() + ":" + token).getBytes(UTF_8)));
    }
    return HexFormat.of().formatHex(digest.digest(), 0, REVISION_BYTES);
  }

  private static JsonNode treeOf(List<String> texts) {
    ArrayNode tree = JsonNodeFactory.instance.arrayNode();
    texts.forEach(tree::add);
    return tree;
  }

  private static byte[] print(JsonNode tree) {
    return Json.STANDARD.print(tree, Integer.MAX_VALUE);
  }
}
