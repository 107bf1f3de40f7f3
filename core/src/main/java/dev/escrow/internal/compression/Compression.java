package dev.escrow.internal.compression;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.escrow.ProfileId;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.codec.SchemaSettings;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Zstd frames with a checksum. Those of format 1 may have a raw dictionary. Thread-safe.
 *
 * <p>The game's build chooses the version of zstd-jni, often through kafka-clients, so this must
 * run on every one from 1.5.5-1.
 */
public final class Compression {
  private static final int LEVEL = 1;
  private static final int SMALLEST_FRAME = 9;
  private static final int FRAME_MAGIC = 0x28B52FFD;
  private static final int TRAINED_DICTIONARY_MAGIC = 0x37A430EC;

  private static final ContextPool<ZstdCompressCtx> COMPRESSORS =
      new ContextPool<>(ZstdCompressCtx::new, ZstdCompressCtx::reset, ZstdCompressCtx::close);
  private static final ContextPool<ZstdDecompressCtx> DECOMPRESSORS =
      new ContextPool<>(ZstdDecompressCtx::new, ZstdDecompressCtx::reset, ZstdDecompressCtx::close);

  private Compression() {}

  public static byte[] compress(byte[] bytes) {
    return COMPRESSORS.use(
        bytes.length, zstd -> zstd.setLevel(LEVEL).setChecksum(true).compress(bytes));
  }

  /** Never allocates more than a profile may hold, whatever the frame claims. */
  public static byte[] decompress(
      @Nullable ProfileId profile, byte[] frame, byte @Nullable [] dictionary) {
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

  /** Zstd parses bytes that begin like a trained dictionary as one, so a byte goes before them. */
  private static byte[] rawForReading(byte[] dictionary) {
    return looksTrained(dictionary)
        ? ByteBuffer.allocate(dictionary.length + 1).put((byte) 0).put(dictionary).array()
        : dictionary;
  }

  private static boolean looksTrained(byte[] dictionary) {
    return dictionary.length >= Integer.BYTES
        && ByteBuffer.wrap(dictionary).getInt() == TRAINED_DICTIONARY_MAGIC;
  }
}
