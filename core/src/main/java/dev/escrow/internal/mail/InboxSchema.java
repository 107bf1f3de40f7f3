package dev.escrow.internal.mail;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.ProfileId;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.codec.json.Json;
import dev.escrow.internal.codec.value.Refusal;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns an inbox into bytes and back. Neighbouring messages usually have the same migrations, so a
 * list is stored only where it changes, and an inbox of format 1 is simply one with no list at all.
 */
public final class InboxSchema implements Schema<Inbox> {
  public static final InboxSchema INSTANCE = new InboxSchema();

  private static final Checked<Inbox> EMPTY = new Encoded(new Inbox(List.of()));

  private InboxSchema() {}

  @Override
  public Checked<Inbox> template() {
    return EMPTY;
  }

  /** An inbox has no migrations of its own. */
  @Override
  public void checkMigrations(ProfileId profile, List<String> stored) {}

  @Override
  public Checked<Inbox> open(ProfileId profile, byte[] stored, List<String> migrations) {
    return new Encoded(Refusal.reportedFor(profile, "the inbox", () -> decode(stored)), stored);
  }

  /** A full inbox may always shrink. */
  @Override
  public Checked<Inbox> accept(ProfileId profile, Checked<Inbox> previous, Inbox next) {
    if (next.equals(previous.get())) {
      return previous;
    }
    Encoded encoded = new Encoded(new Inbox(List.copyOf(next.letters())));
    int size = encoded.bytes.length;
    if (size > Inbox.MAX_BYTES && next.letters().size() >= previous.get().letters().size()) {
      throw Inbox.full(profile, Inbox.MAX_BYTES + " bytes");
    }
    return encoded;
  }

  /** The stored form of an inbox. */
  public static byte[] encode(Inbox inbox) {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    ArrayNode letters = root.putArray("letters");
    ObjectNode changes = root.objectNode();
    List<String> current = List.of();
    for (Letter letter : inbox.letters()) {
      if (!letter.migrations().equals(current)) {
        current = letter.migrations();
        current.forEach(changes.putArray(Integer.toString(letters.size()))::add);
      }
      letters.add(letter.json());
    }
    if (!changes.isEmpty()) {
      root.set("migrationsFrom", changes);
    }
    return Json.STANDARD.print(root, Integer.MAX_VALUE);
  }

  /** Reads the stored form, or throws a {@link Refusal}. */
  public static Inbox decode(byte[] stored) {
    JsonNode root = Json.STANDARD.parse(stored);
    List<Letter> letters = new ArrayList<>();
    List<String> current = List.of();
    for (String json : texts(root.path("letters"))) {
      JsonNode change = root.path("migrationsFrom").path(Integer.toString(letters.size()));
      current = change.isMissingNode() ? current : texts(change);
      letters.add(new Letter(json, current));
    }
    return new Inbox(List.copyOf(letters));
  }

  private static List<String> texts(JsonNode array) {
    List<String> texts = new ArrayList<>();
    array.forEach(element -> texts.add(element.textValue()));
    if (!array.isArray() || texts.contains(null)) {
      throw Refusal.corrupt("is damaged");
    }
    return List.copyOf(texts);
  }

  @SuppressWarnings("ArrayRecordComponent") // Two values are equal only if they share the array.
  private record Encoded(Inbox get, byte[] bytes) implements Checked<Inbox> {
    Encoded(Inbox inbox) {
      this(inbox, encode(inbox));
    }

    @Override
    public List<String> migrations() {
      return List.of();
    }
  }
}
