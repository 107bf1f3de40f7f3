package dev.escrow.dynamodb;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.util.VersionInfo;

/** The AWS SDK that the game's build has chosen, which may be older than the adapter's own. */
final class SdkVersion {
  static final String NEEDED =
      "Escrow needs AWS SDK 2.25 or later, with all its modules at one version;"
          + " import software.amazon.awssdk:bom in the game's build";

  private static final int OLDEST_MINOR = 25;
  private static final Pattern VERSION = Pattern.compile("2\\.(\\d+)\\..*");

  private SdkVersion() {}

  static void check() {
    try {
      // The compiler would put its own SDK's version in the place of the constant.
      check((String) VersionInfo.class.getField("SDK_VERSION").get(null));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(NEEDED, e);
    }
  }

  static void check(String version) {
    Matcher parts = VERSION.matcher(version);
    if (parts.matches() && Integer.parseInt(parts.group(1)) < OLDEST_MINOR) {
      throw new IllegalStateException(NEEDED + ". The class path has " + version);
    }
  }
}
