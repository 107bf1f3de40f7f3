package dev.escrow.internal.payload;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdDictContentType;
import com.github.luben.zstd.ZstdException;
import dev.escrow.ProfileId;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.data.SchemaSettings;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Zstd frames with a checksum, optionally against a raw dictionary. Workers only. */
final class Compression {
  private static final int LEVEL = 1;
  private static final int SMALLEST_LOG = 10;

  private static final Scratch<ZstdCompressCtx> COMPRESSORS =
      new Scratch<>(ZstdCompressCtx::new, ZstdCompressCtx::reset, ZstdCompressCtx::close);
  private static final Scratch<ZstdDecompressCtx> DECOMPRESSORS =
      new Scratch<>(ZstdDecompressCtx::new, ZstdDecompressCtx::reset, ZstdDecompressCtx::close);

  private Compression() {}

  static byte[] compress(byte[] bytes, byte @Nullable [] dictionary) {
    return COMPRESSORS.use(
        bytes.length + (dictionary == null ? 0 : dictionary.length),
        zstd -> {
          zstd.setLevel(LEVEL).setChecksum(true);
          if (dictionary != null) {
            // The window must reach the dictionary's start. Zstd uses only the last eight bytes of
            // a
            // dictionary for each slot of its table, so this is the smallest table that covers all.
            zstd.setWindowLog(log2(dictionary.length + bytes.length))
                .setHashLog(log2(dictionary.length) - 3)
                .loadDict(dictionary, ZstdDictContentType.RAW_CONTENT);
          }
          return zstd.compress(bytes);
        });
  }

  /** Never allocates more than a profile may hold, whatever the frame claims. */
  static byte[] decompress(ProfileId profile, byte[] frame, byte @Nullable [] dictionary) {
    long size = frame.length == 0 ? -1 : Zstd.getFrameContentSize(frame);
    if (size < 0 || size > SchemaSettings.MAX_BYTES) {
      throw new CorruptDataException(profile, "the stored data has a damaged header");
    }
    // Bit 2 of the frame header says that a checksum follows. Without one, damage would pass.
    if ((frame[4] & 4) == 0 || ByteBuffer.wrap(frame).getInt() != 0x28B52FFD) {
      throw new CorruptDataException(profile, "the stored data has no checksum");
    }
    try {
      return DECOMPRESSORS.use(
          size,
          zstd -> {
            if (dictionary != null) {
              zstd.loadDict(dictionary, ZstdDictContentType.RAW_CONTENT);
            }
            return zstd.decompress(frame, (int) size);
          });
    } catch (ZstdException damage) {
      throw new CorruptDataException(
          profile, "the stored data is damaged: " + damage.getMessage(), damage);
    }
  }

  private static int log2(int size) {
    return Math.max(SMALLEST_LOG, Integer.SIZE - Integer.numberOfLeadingZeros(size));
  }
}
