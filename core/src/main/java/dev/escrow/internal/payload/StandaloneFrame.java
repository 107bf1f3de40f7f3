package dev.escrow.internal.payload;

import dev.escrow.ProfileId;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.compression.Compression;

/** A value as one zstd frame that needs nothing else to be read. Workers only. */
public final class StandaloneFrame {
  private StandaloneFrame() {}

  public static byte[] pack(byte[] bytes) {
    return Compression.compress(bytes);
  }

  /** Fails with a {@link CorruptDataException} if the frame is damaged. */
  public static byte[] unpack(ProfileId profile, byte[] frame) {
    return Compression.decompress(profile, frame, null);
  }
}
