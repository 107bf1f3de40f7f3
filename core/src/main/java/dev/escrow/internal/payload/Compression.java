package dev.escrow.internal.payload;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.escrow.ProfileId;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.codec.SchemaSettings;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Zstd frames with a checksum, optionally against a raw dictionary. Workers only.
 *
 * <p>The game's build chooses the version of zstd-jni, often through kafka-clients, so this must
 * run on every one from 1.5.5-1.
 */
final class Compression {
  private static final int LEVEL = 1;
  private static final int SMALLEST_LOG = 10;
  private static final int SMALLEST_FRAME = 9;
  private static final int FRAME_MAGIC = 0x28B52FFD;
  private static final int TRAINED_DICTIONARY_MAGIC = 0x37A430EC;

  /** False in the zstd-jni of kafka-clients 3.6, which Spring Boot 3.2 chooses. */
  private static final boolean HAS_TABLE_SETTINGS =
      Arrays.stream(ZstdCompressCtx.class.getMethods())
          .anyMatch(method -> method.getName().equals("setHashLog"));

  private static final ContextPool<ZstdCompressCtx> COMPRESSORS =
      new ContextPool<>(ZstdCompressCtx::new, ZstdCompressCtx::reset, ZstdCompressCtx::close);
  private static final ContextPool<ZstdDecompressCtx> DECOMPRESSORS =
      new ContextPool<>(ZstdDecompressCtx::new, ZstdDecompressCtx::reset, ZstdDecompressCtx::close);

  private Compression() {}

  static byte[] compress(byte[] bytes, byte @Nullable [] dictionary) {
    return COMPRESSORS.use(
        bytes.length + (dictionary == null ? 0 : dictionary.length),
        zstd -> {
          zstd.setLevel(LEVEL).setChecksum(true);
          if (dictionary != null) {
            coverDictionary(zstd, dictionary.length, bytes.length);
            zstd.loadDict(rawForWriting(dictionary));
          }
          return zstd.compress(bytes);
        });
  }

  /** Never allocates more than a profile may hold, whatever the frame claims. */
  static byte[] decompress(ProfileId profile, byte[] frame, byte @Nullable [] dictionary) {
    long size = frame.length < SMALLEST_FRAME ? -1 : contentSize(frame);
    if (size < 0 || size > SchemaSettings.MAX_BYTES) {
      throw new CorruptDataException(profile, "the stored data has a damaged header");
    }
    // Bit 2 of the frame header says that a checksum follows. Without one, damage would pass.
    if ((frame[4] & 4) == 0 || ByteBuffer.wrap(frame).getInt() != FRAME_MAGIC) {
      throw new CorruptDataException(profile, "the stored data has no checksum");
    }
    try {
      return DECOMPRESSORS.use(
          size,
          zstd -> {
            if (dictionary != null) {
              zstd.loadDict(rawForReading(dictionary));
            }
            return zstd.decompress(frame, (int) size);
          });
    } catch (ZstdException damage) {
      throw new CorruptDataException(
          profile, "the stored data is damaged: " + damage.getMessage(), damage);
    }
  }

  /** Its replacement is missing from zstd-jni 1.5.5-1. A size that is wrong fails the decoding. */
  @SuppressWarnings("deprecation")
  private static long contentSize(byte[] frame) {
    return Zstd.decompressedSize(frame);
  }

  /**
   * The window must reach the dictionary's start. Zstd indexes only the last eight bytes of a
   * dictionary for each slot of its table, so this picks the smallest table that covers all of it.
   */
  private static void coverDictionary(ZstdCompressCtx zstd, int dictionary, int content) {
    int tableLog = log2(dictionary) - 3;
    int windowLog = log2(dictionary + content);
    if (HAS_TABLE_SETTINGS) {
      zstd.setWindowLog(windowLog).setHashLog(tableLog);
    } else {
      // Here only a higher level has a larger table, and only long mode sets the window.
      zstd.setLevel(tableLog <= 13 ? LEVEL : tableLog <= 17 ? 3 : 9).setLong(windowLog);
    }
  }

  /**
   * Zstd parses bytes that begin like a trained dictionary as one. Matches count back from a
   * dictionary's end, so a frame that was made without the first byte also decodes with it.
   */
  private static byte[] rawForWriting(byte[] dictionary) {
    return looksTrained(dictionary)
        ? Arrays.copyOfRange(dictionary, 1, dictionary.length)
        : dictionary;
  }

  /** A stored frame may refer to the first byte, so a reader adds a byte before it instead. */
  private static byte[] rawForReading(byte[] dictionary) {
    return looksTrained(dictionary)
        ? ByteBuffer.allocate(dictionary.length + 1).put((byte) 0).put(dictionary).array()
        : dictionary;
  }

  private static boolean looksTrained(byte[] dictionary) {
    return dictionary.length >= Integer.BYTES
        && ByteBuffer.wrap(dictionary).getInt() == TRAINED_DICTIONARY_MAGIC;
  }

  private static int log2(int size) {
    return Math.max(SMALLEST_LOG, Integer.SIZE - Integer.numberOfLeadingZeros(size));
  }
}
