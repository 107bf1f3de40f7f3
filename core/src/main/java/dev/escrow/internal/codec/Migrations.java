package dev.escrow.internal.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.ProfileId;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.internal.codec.json.Json;
import dev.escrow.internal.codec.value.Refusal;
import dev.escrow.internal.text.Texts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A store's chain of migrations, and how it relates to the list stored with a profile. */
final class Migrations {
  /** Follows the name in a stored entry. No name holds a space. */
  static final String COMPATIBLE = " (compatible)";

  private final List<Migration> chain;
  private final List<String> entries;

  Migrations(List<Migration> chain) {
    Set<String> names = new HashSet<>();
    for (Migration migration : chain) {
      if (!names.add(Texts.requireName(migration.name(), "migration's name"))) {
        throw new IllegalArgumentException("two migrations are named " + migration.name());
      }
    }
    this.chain = List.copyOf(chain);
    this.entries = chain.stream().map(m -> m.name() + (m.compatible() ? COMPATIBLE : "")).toList();
  }

  /** The chain of an earlier release. */
  Migrations first(int count) {
    return new Migrations(chain.subList(0, count));
  }

  /** The list of a profile that has had every migration. */
  List<String> entries() {
    return entries;
  }

  /** Whether a list that passed {@link #check} goes on past this server's. */
  boolean isBehind(List<String> stored) {
    return stored.size() > chain.size();
  }

  void check(ProfileId profile, String subject, List<String> stored) {
    int position = 0;
    for (String entry : stored) {
      boolean known = position < chain.size();
      if (known ? !nameIn(entry).equals(chain.get(position).name()) : !entry.endsWith(COMPATIBLE)) {
        throw new IncompatibleDataException(
            profile,
            "%s has had migration %s, which this server %s; stored: %s, this server: %s"
                .formatted(
                    subject,
                    Texts.quote(nameIn(entry)),
                    known ? "does not have in that place" : "lacks",
                    quoted(stored),
                    quoted(entries)));
      }
      position++;
    }
  }

  /** Runs the migrations that stored data has not had, all on one tree. */
  byte[] apply(byte[] stored, int alreadyApplied) {
    if (alreadyApplied >= chain.size()) {
      return stored;
    }
    if (!(Json.STANDARD.parse(stored) instanceof ObjectNode tree)) {
      throw Refusal.incompatible("is not a JSON object, so it cannot be migrated");
    }
    chain.subList(alreadyApplied, chain.size()).forEach(it -> run(it, it.change(), tree));
    return Json.STANDARD.print(tree, SchemaSettings.MAX_BYTES);
  }

  /** A server that lacked the last compatible migrations may have added items since they ran. */
  List<Supplier<byte[]>> reruns(byte[] stored, int applied) {
    List<Supplier<byte[]>> reruns = new ArrayList<>();
    for (int i = Math.min(applied, chain.size()) - 1; i >= 0 && chain.get(i).compatible(); i--) {
      int from = i;
      reruns.add(() -> apply(stored, from));
    }
    return reruns;
  }

  /** As {@link #apply}, to a message. One that is no object is lent an object to stand in. */
  byte[] applyToMessage(byte[] sent, int alreadyApplied) {
    if (alreadyApplied >= chain.size()) {
      return sent;
    }
    JsonNode message = Json.STANDARD.parse(sent);
    for (Migration migration : chain.subList(alreadyApplied, chain.size())) {
      ObjectNode tree =
          message instanceof ObjectNode object
              ? object
              : JsonNodeFactory.instance.objectNode().set("value", message);
      run(migration, Objects.requireNonNullElse(migration.messageChange(), same -> {}), tree);
      message = message.isObject() ? tree : tree.path("value");
    }
    return Json.STANDARD.print(message, SchemaSettings.MAX_BYTES);
  }

  /** Refuses a store with mail, if a migration could change what a waiting message means. */
  void requireMessageFunctions() {
    for (Migration migration : chain) {
      if (!migration.compatible() && migration.messageChange() == null) {
        throw new IllegalArgumentException(
            ("the store takes mail, which may have been sent before migration \"%s\": use"
                    + " migration(name, profileChange, messageChange), with message -> {} if"
                    + " messages need no change or if release 0.1.0 already ran it")
                .formatted(migration.name()));
      }
    }
  }

  private static void run(Migration migration, Consumer<ObjectNode> function, ObjectNode tree) {
    try {
      function.accept(tree);
    } catch (Exception | AssertionError | StackOverflowError e) {
      throw Refusal.invalid(
              "failed migration \"%s\", which threw %s"
                  .formatted(migration.name(), e.getClass().getName()))
          .because(e);
    }
  }

  /** Refuses a store that has migrations, if its encodings are not what they work on. */
  void requireJson(Checked<?> template) {
    if (!chain.isEmpty() && !isJsonObject(template.bytes())) {
      throw new IllegalArgumentException(
          "migrations change a JSON object, and this store's data is not encoded as one");
    }
  }

  private static boolean isJsonObject(byte[] bytes) {
    try {
      return Json.STANDARD.parse(bytes).isObject();
    } catch (Refusal notJson) {
      return false;
    }
  }

  private static String nameIn(String entry) {
    return entry.endsWith(COMPATIBLE)
        ? entry.substring(0, entry.length() - COMPATIBLE.length())
        : entry;
  }

  private static List<String> quoted(List<String> entries) {
    return entries.stream().map(Texts::quote).toList();
  }
}
