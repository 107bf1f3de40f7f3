package dev.escrow.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonToken;
import dev.escrow.ProfileId;
import dev.escrow.error.InvalidDataException;
import dev.escrow.internal.codec.SchemaSettings;
import dev.escrow.internal.codec.value.Refusal;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.mail.Inbox;
import dev.escrow.internal.mail.Letter;
import dev.escrow.internal.profile.Owners;
import dev.escrow.internal.text.Texts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one profile of an export, whose fields may come in any order. One thread. */
final class ExportedProfileReader {
  /** The most that the names of a profile's migrations may take, so that its head fits. */
  private static final int MIGRATION_BYTES = 64 * 1024;

  private final ExportTokens tokens;
  private final JsonLocation start;
  private @Nullable String store;
  private @Nullable String key;
  private @Nullable Revision revision;
  private @Nullable Revision inboxRevision;
  private @Nullable List<String> owners;
  private @Nullable List<String> migrations;
  private @Nullable List<String> inboxMigrations;
  private byte @Nullable [] data;
  private boolean base64;
  private @Nullable List<byte[]> messages;
  private List<ExportedTransactionReader.Read> history = List.of();
  private List<ExportedTransactionReader.Read> inboxHistory = List.of();

  private ExportedProfileReader(ExportTokens tokens) {
    this.tokens = tokens;
    this.start = tokens.location();
  }

  static Wanted.Profile read(ExportTokens tokens) throws IOException {
    tokens.expect(JsonToken.START_OBJECT, "a profile in { }");
    ExportedProfileReader reader = new ExportedProfileReader(tokens);
    try {
      for (String field; (field = tokens.nextField()) != null; ) {
        reader.read(field);
      }
      return reader.finish();
    } catch (Refusal | ArithmeticException unparsable) {
      throw reader.bad("nests too deeply, or has too large a number");
    }
  }

  private void read(String field) throws IOException {
    switch (field) {
      case "store" -> store = Texts.requireName(tokens.text(), "store");
      case "key" -> key = Texts.requireKey(tokens.text(), "key");
      case "revision" -> revision = Revision.parse(tokens.text());
      case "inboxRevision" -> inboxRevision = Revision.parse(tokens.text());
      case "owners" -> owners = Owners.checked(Set.copyOf(tokens.keys("owner")));
      case "migrations" -> migrations = readMigrations();
      case "inboxMigrations" -> inboxMigrations = readMigrations();
      case "data", "dataBase64" -> {
        if (data != null) {
          throw tokens.bad("a profile has \"data\" or \"dataBase64\", not both");
        }
        base64 = field.equals("dataBase64");
        data =
            base64
                ? tokens.base64(SchemaSettings.MAX_BYTES)
                : tokens.value(SchemaSettings.MAX_BYTES);
      }
      case "inbox" -> messages = readMessages();
      case "history" -> history = readHistory();
      case "inboxHistory" -> inboxHistory = readHistory();
      default -> throw tokens.bad("a profile has no field " + Texts.quote(field));
    }
  }

  private Wanted.Profile finish() {
    ProfileId id = new ProfileId(required(store, "store"), required(key, "key"));
    Wanted profile = null;
    if (data != null || revision != null || messages == null) {
      List<String> whose = required(owners, "owners");
      List<String> applied = required(migrations, "migrations");
      byte[] bytes = required(data, "data");
      Document document =
          base64 ? Document.ofBytes(whose, applied, bytes) : Document.ofJson(whose, applied, bytes);
      profile = wanted(Address.profile(id), document, revision, history);
    }
    return new Wanted.Profile(
        profile, wanted(Address.inboxOf(id), inbox(), inboxRevision, inboxHistory));
  }

  private @Nullable Document inbox() {
    if (messages == null) {
      if (inboxRevision != null || !inboxHistory.isEmpty()) {
        throw bad("has lost its \"inbox\"; to empty that, write \"inbox\": []");
      }
      return null;
    }
    // Mail from release 0.1.0 has had no migrations. Mail written by hand is in the data's shape.
    List<String> assumed = inboxRevision != null || migrations == null ? List.of() : migrations;
    List<String> usual = Objects.requireNonNullElse(inboxMigrations, assumed);
    List<Letter> letters = messages.stream().map(it -> Messages.read(it, usual)).toList();
    if (letters.stream()
        .anyMatch(it -> it.json().getBytes(UTF_8).length > Inbox.MAX_LETTER_BYTES)) {
      throw bad("has a message that is larger than Escrow can store");
    }
    Document inbox = Document.ofInbox(letters);
    if (inbox.bytes().length > Inbox.MAX_BYTES) {
      throw inboxTooLarge();
    }
    return inbox;
  }

  /** A profile that was copied under another key has no part in the history that came with it. */
  private static Wanted wanted(
      Address address,
      @Nullable Document document,
      @Nullable Revision revision,
      List<ExportedTransactionReader.Read> listed) {
    List<ExportedTransactionReader.Read> own =
        listed.stream().filter(it -> it.entry().memberAt(address).isPresent()).toList();
    Set<String> seen = new HashSet<>();
    List<Recorded> history = new ArrayList<>();
    for (ExportedTransactionReader.Read read : own) {
      read.recorded().filter(it -> seen.add(it.link().journal())).ifPresent(history::add);
    }
    return new Wanted(
        address, document, revision, history, own.isEmpty() ? null : own.get(0).entry());
  }

  private List<String> readMigrations() throws IOException {
    List<String> names = tokens.keys("migration");
    if (names.stream().mapToInt(name -> name.getBytes(UTF_8).length).sum() > MIGRATION_BYTES) {
      throw tokens.bad("the names of the migrations take more than " + MIGRATION_BYTES + " bytes");
    }
    return names;
  }

  private List<byte[]> readMessages() throws IOException {
    tokens.expect(JsonToken.START_ARRAY, "a list of messages");
    List<byte[]> read = new ArrayList<>();
    long bytes = 0;
    while (tokens.nextElement()) {
      byte[] message = tokens.value(Inbox.MAX_LETTER_BYTES + MIGRATION_BYTES);
      read.add(message);
      bytes += message.length;
      // The file may repeat a list of migrations that the stored inbox holds once.
      if (read.size() > Inbox.MAX_LETTERS || bytes > SchemaSettings.MAX_BYTES) {
        throw inboxTooLarge();
      }
    }
    return read;
  }

  private List<ExportedTransactionReader.Read> readHistory() throws IOException {
    return tokens.list("a list of transactions", new ExportedTransactionReader(tokens)::read);
  }

  private InvalidDataException inboxTooLarge() {
    return bad(
        "has too much mail: an inbox holds at most %d messages and %d bytes"
            .formatted(Inbox.MAX_LETTERS, Inbox.MAX_BYTES));
  }

  private <V> V required(@Nullable V value, String field) {
    return ExportTokens.required(value, "profile", field, start);
  }

  private InvalidDataException bad(String problem) {
    return ExportTokens.bad(start, "the profile that starts here " + problem);
  }
}
