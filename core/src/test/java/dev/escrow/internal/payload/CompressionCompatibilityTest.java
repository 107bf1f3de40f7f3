package dev.escrow.internal.payload;

import static com.github.luben.zstd.ZstdDictContentType.RAW_CONTENT;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdCompressCtx;
import dev.escrow.ProfileId;
import dev.escrow.internal.compression.Compression;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The deltas of format 1 have raw dictionaries, even where the data begins like a trained one. */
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

  private static byte[] withDictionaryMagic(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return ByteBuffer.wrap(bytes).putInt(0x37A430EC).array();
  }
}
