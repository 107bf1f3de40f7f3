package dev.escrow.internal.payload;

import dev.escrow.internal.compression.Compression;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Writes an {@link Edit} as docs/stored-format.md describes it. Workers only. */
final class EditWriter {
  /** The first byte of an edit. Neither is the first byte of a zstd frame. */
  static final byte PLAIN = 0;

  static final byte COMPRESSED = 1;

  /** Fewer literals never make up for a frame's header. */
  private static final int WORTH_COMPRESSING = 64;

  private EditWriter() {}

  /** The literals are taken from the edit's result, so nobody has to keep them. */
  static byte[] write(Edit edit, byte[] result) {
    ByteArrayOutputStream steps = new ByteArrayOutputStream();
    ByteBuffer literals = ByteBuffer.allocate(edit.literalSize());
    int expected = 0;
    int unwritten = 0;
    for (int i = 0; i < edit.pieces(); i++) {
      int length = edit.length(i);
      if (edit.isLiteral(i)) {
        literals.put(result, edit.start(i), length);
        unwritten += length;
        expected += length;
      } else {
        writeLiteral(steps, unwritten);
        unwritten = 0;
        int jump = edit.source(i) - expected;
        writeNumber(steps, length << 2 | (jump == 0 ? EditReader.COPY : EditReader.JUMP_AND_COPY));
        if (jump != 0) {
          writeNumber(steps, jump << 1 ^ jump >> 31);
        }
        expected = edit.source(i) + length;
      }
    }
    writeLiteral(steps, unwritten);
    steps.write(EditReader.END);
    return assemble(checksum(result), steps.toByteArray(), literals.array());
  }

  static int checksum(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }

  private static byte[] assemble(int checksum, byte[] steps, byte[] literals) {
    byte[] frame = literals.length < WORTH_COMPRESSING ? literals : Compression.compress(literals);
    boolean shrank = frame.length < literals.length;
    byte[] tail = shrank ? frame : literals;
    return ByteBuffer.allocate(1 + Integer.BYTES + steps.length + tail.length)
        .put(shrank ? COMPRESSED : PLAIN)
        .putInt(checksum)
        .put(steps)
        .put(tail)
        .array();
  }

  private static void writeLiteral(ByteArrayOutputStream steps, int length) {
    if (length > 0) {
      writeNumber(steps, length << 2 | EditReader.LITERAL);
    }
  }

  private static void writeNumber(ByteArrayOutputStream steps, int number) {
    int rest = number;
    for (; rest >= 0x80; rest >>>= 7) {
      steps.write(rest | 0x80);
    }
    steps.write(rest);
  }
}
