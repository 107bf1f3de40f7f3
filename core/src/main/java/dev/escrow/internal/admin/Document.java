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
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.mail.Inbox;
import dev.escrow.internal.mail.InboxSchema;
import dev.escrow.internal.mail.Letter;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a profile or an inbox holds, in the form in which it is exported, compared and imported.
 * Immutable. Making one takes a while, so workers do.
 *
 * @param mail null for a profile
 * @param revision a digest of the content alone, which a lock, a snapshot or an idle save leaves as
 *     it is
 */
@SuppressWarnings("ArrayRecordComponent") // Documents are compared by their revisions.
record Document(
    List<String> owners,
    List<String> migrations,
    byte[] bytes,
    @Nullable List<Letter> mail,
    boolean isJson,
    String revision) {
  private static final int REVISION_BYTES = 12;

  /** A document to store, and how it differs from the one before. */
  record Edited(Document document, List<String> changes) {}

  /** Data that must be JSON, and compact. Throws a {@link Refusal} if no server could parse it. */
  static Document ofJson(List<String> owners, List<String> migrations, byte[] data) {
    return ofProfile(owners, migrations, data, true);
  }

  /** Data from any codec. */
  static Document ofBytes(List<String> owners, List<String> migrations, byte[] data) {
    Optional<byte[]> compact = Verbatim.compact(data);
    try {
      return ofProfile(owners, migrations, compact.orElse(data), compact.isPresent());
    } catch (Refusal | ArithmeticException pastTheLimitsOfJson) {
      return ofProfile(owners, migrations, data, false);
    }
  }

  /** As {@link #ofJson}, of each letter. */
  static Document ofInbox(List<Letter> letters) {
    byte[] bytes = InboxSchema.encode(new Inbox(letters));
    String revision = digest(List.of(), List.of(), Messages.treeOf(letters, List.of()));
    return new Document(List.of(), List.of(), bytes, letters, true, revision);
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

  List<Letter> letters() {
    return mail == null ? List.of() : mail;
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
    changes.addAll(Preview.of(mail == null ? "data" : "inbox", before, after));
    if (!isJson || !stored.isJson) {
      return new Edited(this, List.copyOf(changes));
    }
    Document respelled =
        mail == null
            ? ofJson(owners, migrations, Json.STANDARD.print(after, Integer.MAX_VALUE))
            : ofInbox(Messages.lettersOf(after, usual));
    int limit = mail == null ? SchemaSettings.MAX_BYTES : Inbox.MAX_BYTES;
    return new Edited(respelled.bytes.length <= limit ? respelled : this, List.copyOf(changes));
  }

  private JsonNode tree(List<String> usualMigrations) {
    return mail == null ? treeOf(bytes, isJson) : Messages.treeOf(mail, usualMigrations);
  }

  private static Document ofProfile(
      List<String> owners, List<String> migrations, byte[] data, boolean isJson) {
    String revision = digest(owners, migrations, treeOf(data, isJson));
    return new Document(owners, migrations, data, null, isJson, revision);
  }

  private static JsonNode treeOf(byte[] data, boolean isJson) {
    return isJson ? Json.STANDARD.parse(data) : JsonNodeFactory.instance.binaryNode(data);
  }

  private static String digest(List<String> owners, List<String> migrations, JsonNode content) {
    MessageDigest digest = Journal.sha256();
    for (JsonNode part : List.of(treeOf(owners), treeOf(migrations), content)) {
      Canonical.write(part, piece -> digest.update(piece.getBytes(UTF_8)));
    }
    return HexFormat.of().formatHex(digest.digest(), 0, REVISION_BYTES);
  }

  static JsonNode treeOf(List<String> texts) {
    ArrayNode tree = JsonNodeFactory.instance.arrayNode();
    texts.forEach(tree::add);
    return tree;
  }
}
