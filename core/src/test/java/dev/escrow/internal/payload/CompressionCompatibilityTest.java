package dev.escrow.internal.payload;

import static com.github.luben.zstd.ZstdDictContentType.RAW_CONTENT;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import dev.escrow.ProfileId;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stored frames have raw dictionaries, even where the data begins like a trained one. */
class CompressionCompatibilityTest {
  private static final ProfileId ALICE = new ProfileId("players", "alice");

  @ParameterizedTest
  @ValueSource(ints = {4, 7, 8, 9, 100, 5_000, 300_000})
  void aFrameThatRefersToTheStartOfARawDictionaryIsRead(int size) {
    byte[] data = withDictionaryMagic(size);
    try (var zstd = new ZstdCompressCtx()) {
      byte[] frame = zstd.setLevel(9).setChecksum(true).loadDict(data, RAW_CONTENT).compress(data);

      assertThat(Compression.decompress(ALICE, frame, data)).isEqualTo(data);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 7, 8, 9, 100, 5_000, 300_000})
  void aWrittenFrameIsSmallAndIsReadWithARawDictionary(int size) {
    byte[] snapshot = withDictionaryMagic(size);
    byte[] data = ByteBuffer.allocate(size + 1).put((byte) 0).put(snapshot).array();

    byte[] frame = Compression.compress(data, snapshot);

    assertThat(frame).hasSizeLessThan(200);
    try (var zstd = new ZstdDecompressCtx()) {
      assertThat(zstd.loadDict(snapshot, RAW_CONTENT).decompress(frame, data.length))
          .isEqualTo(data);
    }
  }

  private static byte[] withDictionaryMagic(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return ByteBuffer.wrap(bytes).putInt(0x37A430EC).array();
  }
}
