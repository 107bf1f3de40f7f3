package dev.escrow.internal.codec.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.Version;
import com.fasterxml.jackson.databind.cfg.PackageVersion;
import java.io.IOException;
import java.util.stream.Stream;

/** What depends on the Jackson that the game's build has chosen. It loads with any Jackson 2. */
public final class JacksonVersion {
  /** False in 2.21.0 and 2.21.1, whose byte parser refuses an escaped emoji in a name. */
  static final boolean READS_ALL_NAMES_FROM_BYTES = readsEmojiName();

  private static final int OLDEST_MINOR = 15;

  private JacksonVersion() {}

  /** Throws an {@link IllegalStateException} that names the version needed, if this is older. */
  public static void requireSupported() {
    requireSupported(new JsonFactory().version());
    requireSupported(PackageVersion.VERSION);
  }

  static void requireSupported(Version found) {
    if (found.getMinorVersion() < OLDEST_MINOR) {
      throw new IllegalStateException(
          "Escrow needs %s 2.%d or later, but found %s"
              .formatted(found.getArtifactId(), OLDEST_MINOR, found));
    }
  }

  /** Turns off a feature that came in Jackson 2.18, and garbles a lone surrogate. */
  public static JsonFactory keepLoneSurrogates(JsonFactory factory) {
    Stream.of(JsonGenerator.Feature.values())
        .filter(feature -> feature.name().equals("COMBINE_UNICODE_SURROGATES_IN_UTF8"))
        .forEach(factory::disable);
    return factory;
  }

  private static boolean readsEmojiName() {
    try (JsonParser in = new JsonFactory().createParser("{\"\\uD83D\\uDE00\":0}".getBytes(UTF_8))) {
      in.nextToken();
      return "\uD83D\uDE00".equals(in.nextFieldName());
    } catch (IOException refused) {
      return false;
    }
  }
}
