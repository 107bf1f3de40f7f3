package dev.escrow.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.escrow.internal.codec.json.Json;
import dev.escrow.internal.mail.Letter;
import java.util.ArrayList;
import java.util.List;

/**
 * How an export shows letters. The file gives one list of migrations for the whole inbox, and each
 * message stands plain. One whose sender had another list is wrapped with it, so that it keeps its
 * own list however a person rearranges the inbox. Pure.
 */
final class Messages {
  private static final String MIGRATIONS = "$migrations";
  private static final String MESSAGE = "$message";

  private Messages() {}

  /** The newest letter's list, or the given one for an empty inbox. */
  static List<String> usualMigrations(List<Letter> letters, List<String> ifEmpty) {
    return letters.isEmpty() ? ifEmpty : letters.get(letters.size() - 1).migrations();
  }

  /** A letter as the file shows it, with every digit of its numbers. */
  static byte[] show(Letter letter, List<String> usual) {
    if (letter.migrations().equals(usual) && !isWrapped(letter.json())) {
      return letter.json().getBytes(UTF_8);
    }

    return "{\"%s\":%s,\"%s\":%s}"
        .formatted(MIGRATIONS, Document.treeOf(letter.migrations()), MESSAGE, letter.json())
        .getBytes(UTF_8);
  }

  /** Undoes {@link #show}, or throws an {@link IllegalArgumentException}. */
  static Letter read(byte[] shown, List<String> usual) {
    String json = new String(shown, UTF_8);
    if (!isWrapped(json)) {
      return new Letter(json, usual);
    }
    JsonNode wrapper = Json.STANDARD.parse(shown);
    List<String> names = new ArrayList<>();
    wrapper.path(MIGRATIONS).forEach(name -> names.add(name.textValue()));
    if (wrapper.size() != 2
        || !wrapper.path(MIGRATIONS).isArray()
        || names.contains(null)
        || !wrapper.hasNonNull(MESSAGE)) {
      throw new IllegalArgumentException(
          "a wrapped message has a list of names in \"%s\", a \"%s\", and nothing else"
              .formatted(MIGRATIONS, MESSAGE));
    }
    return new Letter(new String(print(wrapper.get(MESSAGE)), UTF_8), List.copyOf(names));
  }

  static JsonNode treeOf(List<Letter> letters, List<String> usual) {
    ArrayNode tree = JsonNodeFactory.instance.arrayNode();
    letters.forEach(letter -> tree.add(Json.STANDARD.parse(show(letter, usual))));
    return tree;
  }

  static List<Letter> lettersOf(JsonNode tree, List<String> usual) {
    List<Letter> letters = new ArrayList<>();
    tree.forEach(shown -> letters.add(read(print(shown), usual)));
    return List.copyOf(letters);
  }

  private static boolean isWrapped(String json) {
    return json.contains(MIGRATIONS) && Json.STANDARD.parse(json.getBytes(UTF_8)).has(MIGRATIONS);
  }

  private static byte[] print(JsonNode tree) {
    return Json.STANDARD.print(tree, Integer.MAX_VALUE);
  }
}
