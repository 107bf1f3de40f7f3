package dev.escrow.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.escrow.ProfileId;
import dev.escrow.error.InvalidDataException;
import dev.escrow.internal.data.SchemaSettings;
import dev.escrow.internal.data.value.Refusal;
import dev.escrow.internal.holding.Owners;
import dev.escrow.internal.record.Address;
import dev.escrow.internal.text.Texts;
import dev.escrow.internal.tx.Inbox;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads an export one profile at a time, perhaps after a person has edited it. Whatever is wrong
 * with it is an {@link InvalidDataException} that gives the line. One worker at a time.
 */
final class ExportReader implements AutoCloseable {
  /** The most that the names of a profile's migrations may take, so that its head fits. */
  private static final int MIGRATION_BYTES = 64 * 1024;

  private static final Pattern SOURCE = Pattern.compile("\\[Source: .*?; (line: \\d+)[^]]*]");
  private static final Pattern PARSER_ADVICE =
      Pattern.compile("(: enable `| \\(consider enabling |, from `)[^\\n]*");

  /** A profile or an inbox as the file wants it, and the revision that it was exported at. */
  record Wanted(Address address, Document document, @Nullable String revision) {}

  private final JsonParser json;
  private final Set<ProfileId> seen = new HashSet<>();
  private boolean begun;
  private boolean inProfiles;
  private boolean hasFormat;
  private boolean hasProfiles;

  ExportReader(Callable<InputStream> file) {
    try {
      json =
          new JsonFactoryBuilder(Verbatim.JSON)
              .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_JAVA_COMMENTS)
              .build()
              .createParser(file.call());
    } catch (Exception failure) {
      throw new UncheckedIOException(
          failure instanceof IOException cause ? cause : new IOException(failure));
    }
  }

  /** The next profile and then its inbox, of which one may be absent; empty at the end. */
  List<Wanted> next() {
    try {
      return advance() ? readProfile() : List.of();
    } catch (JsonProcessingException malformed) {
      String problem = SOURCE.matcher(malformed.getOriginalMessage()).replaceAll("$1");
      JsonLocation at = malformed.getLocation();
      throw bad(
          at == null ? json.currentLocation() : at,
          Texts.visible(PARSER_ADVICE.matcher(problem).replaceAll("")));
    } catch (CharConversionException malformed) {
      throw bad(json.currentLocation(), "this is not Unicode text; save the file as UTF-8");
    } catch (IllegalArgumentException unfit) {
      throw bad(String.valueOf(unfit.getMessage()));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void close() {
    try {
      json.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Moves to the start of the next profile, if there is one. */
  private boolean advance() throws IOException {
    if (!begun) {
      begun = true;
      json.nextToken();
      expect(JsonToken.START_OBJECT, "an export, which starts with {");
    }
    while (true) {
      if (inProfiles && json.nextToken() != JsonToken.END_ARRAY) {
        expect(JsonToken.START_OBJECT, "a profile in { }");
        return true;
      }
      inProfiles = false;
      String field = json.nextFieldName();
      if (field == null) {
        finish();
        return false;
      }
      json.nextToken();
      readTopField(field);
    }
  }

  private void readTopField(String field) throws IOException {
    switch (field) {
      case "format" -> {
        if (!json.currentToken().isNumeric()) {
          throw bad("expected the format's number, without quotes");
        }
        if (json.getDoubleValue() != ExportWriter.FORMAT) {
          throw bad("this version of Escrow reads only format " + ExportWriter.FORMAT);
        }
        hasFormat = true;
      }
      case "profiles" -> {
        expect(JsonToken.START_ARRAY, "a list of profiles");
        inProfiles = true;
        hasProfiles = true;
      }
      case "exportedAt", "otherTransactions" -> json.skipChildren();
      default -> throw bad("an export has no field " + Texts.quote(field));
    }
  }

  private void finish() throws IOException {
    if (!hasFormat || !hasProfiles) {
      throw bad("the export ends without \"" + (hasFormat ? "profiles" : "format") + "\"");
    }
    if (json.nextToken() != null) {
      throw bad("there is more after the end of the export");
    }
  }

  private List<Wanted> readProfile() throws IOException {
    JsonLocation start = json.currentTokenLocation();
    Fields fields = new Fields();
    try {
      for (String field; (field = json.nextFieldName()) != null; ) {
        json.nextToken();
        fields.read(field);
      }
      return fields.wanted(start);
    } catch (Refusal | ArithmeticException unparsable) {
      throw bad(start, "the profile that starts here nests too deeply, or has too large a number");
    }
  }

  /** One profile's fields, which may come in any order. */
  private final class Fields {
    private @Nullable String store;
    private @Nullable String key;
    private @Nullable String revision;
    private @Nullable String inboxRevision;
    private @Nullable List<String> owners;
    private @Nullable List<String> migrations;
    private byte @Nullable [] data;
    private boolean base64;
    private @Nullable Document inbox;

    void read(String field) throws IOException {
      switch (field) {
        case "store" -> store = Texts.requireName(text(), "store");
        case "key" -> key = Texts.requireKey(text(), "key");
        case "revision" -> revision = text();
        case "inboxRevision" -> inboxRevision = text();
        case "owners" -> owners = Owners.checked(Set.copyOf(texts("owner")));
        case "migrations" -> migrations = readMigrations();
        case "data", "dataBase64" -> {
          if (data != null) {
            throw bad("a profile has \"data\" or \"dataBase64\", not both");
          }
          base64 = field.equals("dataBase64");
          data = base64 ? readBase64() : value(SchemaSettings.MAX_BYTES);
        }
        case "inbox" -> inbox = readInbox();
        case "history", "inboxHistory" -> json.skipChildren();
        default -> throw bad("a profile has no field " + Texts.quote(field));
      }
    }

    List<Wanted> wanted(JsonLocation start) {
      ProfileId id = new ProfileId(required(store, "store", start), required(key, "key", start));
      if (!seen.add(id)) {
        throw bad(start, id + " is in the file twice");
      }
      List<Wanted> wanted = new ArrayList<>();
      if (data != null || revision != null || inbox == null) {
        List<String> whose = required(owners, "owners", start);
        List<String> applied = required(migrations, "migrations", start);
        byte[] bytes = required(data, "data", start);
        Document document =
            base64
                ? Document.ofBytes(whose, applied, bytes)
                : Document.ofJson(whose, applied, bytes);
        wanted.add(new Wanted(Address.profile(id), document, revision));
      }
      if (inbox != null) {
        wanted.add(new Wanted(Address.inboxOf(id), inbox, inboxRevision));
      }
      return wanted;
    }
  }

  private List<String> readMigrations() throws IOException {
    List<String> names = texts("migration");
    if (names.stream().mapToInt(name -> name.getBytes(UTF_8).length).sum() > MIGRATION_BYTES) {
      throw bad("the names of the migrations take more than " + MIGRATION_BYTES + " bytes");
    }
    return names;
  }

  private byte[] readBase64() throws IOException {
    expect(JsonToken.VALUE_STRING, "base64 in quotes");
    byte[] bytes = json.getBinaryValue();
    if (bytes.length > SchemaSettings.MAX_BYTES) {
      throw bad("this value is larger than Escrow can store");
    }
    return bytes;
  }

  private Document readInbox() throws IOException {
    expect(JsonToken.START_ARRAY, "a list of messages");
    List<String> letters = new ArrayList<>();
    long bytes = 0;
    while (json.nextToken() != JsonToken.END_ARRAY
        && letters.size() <= Inbox.MAX_LETTERS
        && bytes <= Inbox.MAX_BYTES) {
      byte[] letter = value(Inbox.MAX_LETTER_BYTES);
      bytes += letter.length;
      letters.add(new String(letter, UTF_8));
    }
    Document inbox = Document.ofInbox(letters);
    if (letters.size() > Inbox.MAX_LETTERS || inbox.bytes().length > Inbox.MAX_BYTES) {
      throw bad(
          "an inbox holds at most %d messages and %d bytes"
              .formatted(Inbox.MAX_LETTERS, Inbox.MAX_BYTES));
    }
    return inbox;
  }

  private byte[] value(int limit) throws IOException {
    if (json.currentToken() == JsonToken.VALUE_NULL) {
      throw bad("expected a value, not null");
    }
    return Verbatim.read(json, limit);
  }

  private List<String> texts(String what) throws IOException {
    expect(JsonToken.START_ARRAY, "a list in [ ]");
    List<String> texts = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      texts.add(Texts.requireKey(text(), what));
      if (texts.size() > MIGRATION_BYTES) {
        throw bad("this list is too long");
      }
    }
    return List.copyOf(texts);
  }

  private String text() throws IOException {
    expect(JsonToken.VALUE_STRING, "text in quotes");
    return json.getText();
  }

  private void expect(JsonToken token, String what) {
    if (json.currentToken() != token) {
      throw bad("expected " + what);
    }
  }

  private static <V> V required(@Nullable V value, String field, JsonLocation start) {
    if (value == null) {
      throw bad(start, "the profile that starts here has no \"" + field + "\"");
    }
    return value;
  }

  private InvalidDataException bad(String problem) {
    return bad(json.currentTokenLocation(), problem);
  }

  private static InvalidDataException bad(JsonLocation at, String problem) {
    return new InvalidDataException(null, "line " + Math.max(1, at.getLineNr()) + ": " + problem);
  }
}
