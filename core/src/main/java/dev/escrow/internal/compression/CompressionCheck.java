package dev.escrow.internal.compression;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.util.Native;
import dev.escrow.ProfileId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Proves at start-up that this process can compress. A new player loads without compression, so a
 * server that lacked it would take players in and save none of them.
 */
public final class CompressionCheck {
  private static final String NEEDED =
      "Escrow needs com.github.luben:zstd-jni 1.5.5-1 or later, and the one on the class path is"
          + " missing or does not work. Declare a newer one in the game's build";

  private CompressionCheck() {}

  /**
   * Makes a frame, and reads it back with a dictionary too, as format 1 needs. Any thread.
   *
   * @throws IllegalStateException with the remedy, if that fails
   */
  public static void run() {
    loadNativeCode();
    try {
      byte[] snapshot = "sword, shield, ".repeat(20).getBytes(UTF_8);
      roundTrip(snapshot, null);
      roundTrip(snapshot, snapshot);
    } catch (RuntimeException | LinkageError e) {
      throw new IllegalStateException(NEEDED + ": " + e, e);
    }
  }

  private static void loadNativeCode() {
    try {
      Native.load();
    } catch (NoClassDefFoundError e) {
      throw new IllegalStateException(NEEDED + ": " + e, e);
    } catch (LinkageError e) {
      throw new IllegalStateException(
          "Escrow cannot load the native code of zstd-jni, which unpacks it into the temporary"
              + " folder "
              + System.getProperty("ZstdTempFolder", System.getProperty("java.io.tmpdir"))
              + ". Start Java with -Djava.io.tmpdir=FOLDER, naming a folder that is writable and"
              + " not mounted noexec, or with -DZstdNativePath=FILE, naming this platform's library"
              + " taken from the zstd-jni jar: "
              + e,
          e);
    }
  }

  private static void roundTrip(byte[] bytes, byte @Nullable [] dictionary) {
    byte[] frame = Compression.compress(bytes);
    ProfileId sample = new ProfileId("compression", "check");
    if (!Arrays.equals(Compression.decompress(sample, frame, dictionary), bytes)) {
      throw new IllegalStateException("it gave back other bytes");
    }
  }
}
