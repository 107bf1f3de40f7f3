package dev.escrow.internal.admin;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.escrow.ProfileId;
import dev.escrow.error.InvalidDataException;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.text.Texts;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

/**
 * Reads an export a few profiles at a time, perhaps after a person has edited it. Whatever is wrong
 * with it is an {@link InvalidDataException} that gives the line. One worker at a time.
 */
final class ExportReader implements AutoCloseable {
  private static final Pattern SOURCE = Pattern.compile("\\[Source: .*?; (line: \\d+)[^]]*]");
  private static final Pattern PARSER_ADVICE =
      Pattern.compile("(: enable `| \\(consider enabling |, from `)[^\\n]*");

  /** The next part of the file. The transactions are those outside the profiles' histories. */
  record Batch(List<Wanted.Profile> profiles, List<Recorded> transactions, boolean isLast) {}

  private final MessageDigest digest = Journal.sha256();
  private final JsonParser json;
  private final ExportTokens tokens;
  private final Set<ProfileId> seen = new HashSet<>();
  private boolean begun;
  private boolean inList;
  private boolean inProfiles;
  private boolean hasFormat;
  private boolean hasProfiles;

  ExportReader(Callable<InputStream> file) {
    try {
      json =
          new JsonFactoryBuilder(Verbatim.JSON)
              .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_JAVA_COMMENTS)
              .build()
              .createParser(new DigestInputStream(file.call(), digest));
      tokens = new ExportTokens(json);
    } catch (Exception failure) {
      throw new UncheckedIOException(
          failure instanceof IOException cause ? cause : new IOException(failure));
    }
  }

  /** Reads up to this many profiles or transactions. */
  Batch next(int most) {
    List<Wanted.Profile> profiles = new ArrayList<>();
    List<Recorded> transactions = new ArrayList<>();
    try {
      while (profiles.size() + transactions.size() < most) {
        if (!advance()) {
          return new Batch(profiles, transactions, true);
        } else if (inProfiles) {
          profiles.add(readProfile());
        } else {
          new ExportedTransactionReader(tokens).read().recorded().ifPresent(transactions::add);
        }
      }
      return new Batch(profiles, transactions, false);
    } catch (JsonProcessingException malformed) {
      String problem = SOURCE.matcher(malformed.getOriginalMessage()).replaceAll("$1");
      JsonLocation at = malformed.getLocation();
      throw ExportTokens.bad(
          at == null ? json.currentLocation() : at,
          Texts.visible(PARSER_ADVICE.matcher(problem).replaceAll("")));
    } catch (CharConversionException malformed) {
      throw ExportTokens.bad(
          json.currentLocation(), "this is not Unicode text; save the file as UTF-8");
    } catch (IllegalArgumentException unfit) {
      throw tokens.bad(String.valueOf(unfit.getMessage()));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** A digest of the whole file, once it has been read. */
  String digest() {
    return HexFormat.of().formatHex(digest.digest());
  }

  @Override
  public void close() {
    try {
      json.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Moves to the start of the next profile or transaction, if there is one. */
  private boolean advance() throws IOException {
    if (!begun) {
      begun = true;
      json.nextToken();
      tokens.expect(JsonToken.START_OBJECT, "an export, which starts with {");
    }
    while (!inList || !tokens.nextElement()) {
      inList = false;
      String field = tokens.nextField();
      if (field == null) {
        finish();
        return false;
      }
      readTopField(field);
    }
    return true;
  }

  private void readTopField(String field) throws IOException {
    switch (field) {
      case "format" -> {
        if (!json.currentToken().isNumeric()) {
          throw tokens.bad("expected the format's number, without quotes");
        }
        if (json.getDoubleValue() != ExportWriter.FORMAT) {
          throw tokens.bad("this version of Escrow reads only format " + ExportWriter.FORMAT);
        }
        hasFormat = true;
      }
      case "profiles", "otherTransactions" -> {
        tokens.expect(JsonToken.START_ARRAY, "a list in [ ]");
        inList = true;
        inProfiles = field.equals("profiles");
        hasProfiles |= inProfiles;
      }
      case "exportedAt", "sharedProfiles", "checkpoints" -> json.skipChildren();
      default -> throw tokens.bad("an export has no field " + Texts.quote(field));
    }
  }

  private void finish() throws IOException {
    if (!hasFormat || !hasProfiles) {
      throw tokens.bad("the export ends without \"" + (hasFormat ? "profiles" : "format") + "\"");
    }
    if (json.nextToken() != null) {
      throw tokens.bad("there is more after the end of the export");
    }
  }

  private Wanted.Profile readProfile() throws IOException {
    JsonLocation start = tokens.location();
    Wanted.Profile profile = ExportedProfileReader.read(tokens);
    if (!seen.add(profile.id())) {
      throw ExportTokens.bad(start, profile.id() + " is in the file twice");
    }
    return profile;
  }
}
