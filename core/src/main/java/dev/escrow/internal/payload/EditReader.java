package dev.escrow.internal.payload;

import dev.escrow.ProfileId;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.codec.SchemaSettings;
import dev.escrow.internal.compression.Compression;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads stored edits, each on the result of the one before, and applies them. Whatever they claim,
 * neither a result nor all the literals together may be larger than a profile. Workers only.
 */
final class EditReader {
  /** The kinds of step, which are the low two bits of a step's number. */
  static final int END = 0;

  static final int LITERAL = 1;
  static final int COPY = 2;
  static final int JUMP_AND_COPY = 3;

  /** Composing a piece takes about as long as copying this many bytes. */
  private static final int BYTES_PER_PIECE = 1024;

  private final @Nullable ProfileId profile;
  private final byte[] beneath;
  private final List<Edit> edits = new ArrayList<>();
  private final ByteArrayOutputStream literals = new ByteArrayOutputStream();
  private int size;
  private int checksum;

  EditReader(@Nullable ProfileId profile, byte[] beneath) {
    this.profile = profile;
    this.beneath = beneath;
    this.size = beneath.length;
  }

  /** Whether stored bytes are an edit, rather than a zstd frame. */
  static boolean isEdit(byte[] stored) {
    return stored.length > 0
        && (stored[0] == EditWriter.PLAIN || stored[0] == EditWriter.COMPRESSED);
  }

  Edit read(byte[] stored) {
    require(isEdit(stored));
    ByteBuffer input = ByteBuffer.wrap(stored).position(1);
    Edit edit;
    try {
      checksum = input.getInt();
      edit = readSteps(input);
    } catch (BufferUnderflowException cutShort) {
      throw damaged();
    }
    byte[] tail = Arrays.copyOfRange(stored, input.position(), stored.length);
    byte[] added =
        stored[0] == EditWriter.PLAIN ? tail : Compression.decompress(profile, tail, null);
    require(added.length == edit.literalSize());
    require(literals.size() + added.length <= SchemaSettings.MAX_BYTES);
    literals.writeBytes(added);
    edits.add(edit);
    size = edit.size();
    return edit;
  }

  /** The last edit's checksum covers its whole result, and so all that matters beneath it. */
  byte[] result() {
    if (edits.isEmpty()) {
      return beneath;
    }
    byte[] allLiterals = literals.toByteArray();
    int largest = edits.stream().mapToInt(Edit::size).max().orElseThrow();
    byte[] result = beneath;
    byte[] spare = null;
    for (int from = 0, to; from < edits.size(); from = to) {
      to = endOfPass(from, largest);
      byte[] into = to == edits.size() ? new byte[size] : spare != null ? spare : new byte[largest];
      Edit.compose(edits.subList(from, to)).apply(result, allLiterals, into);
      spare = from == 0 ? null : result;
      result = into;
    }
    require(EditWriter.checksum(result) == checksum);
    return result;
  }

  /** Edits are composed for as long as that is quicker than another pass over the bytes. */
  private int endOfPass(int from, int bytes) {
    int to = from + 1;
    for (int pieces = edits.get(from).pieces();
        to < edits.size() && pieces < bytes / BYTES_PER_PIECE;
        to++) {
      pieces += edits.get(to).pieces();
    }
    return to;
  }

  private Edit readSteps(ByteBuffer input) {
    Edit.Builder edit = new Edit.Builder();
    int literal = Edit.LITERAL + literals.size();
    int expected = 0;
    for (int step = readNumber(input); step != END; step = readNumber(input)) {
      int kind = step & 3;
      int length = step >> 2;
      require(kind != END && length <= SchemaSettings.MAX_BYTES - edit.size());
      if (kind == LITERAL) {
        edit.add(literal, length);
        literal += length;
      } else {
        int jump = kind == COPY ? 0 : readNumber(input);
        expected += jump >> 1 ^ -(jump & 1);
        require(expected >= 0 && length <= size - expected);
        edit.add(expected, length);
      }
      expected += length;
    }
    return edit.build();
  }

  /** At most 28 bits, so no sum of a few overflows. */
  private int readNumber(ByteBuffer input) {
    int number = 0;
    for (int shift = 0; shift < 28; shift += 7) {
      byte next = input.get();
      number |= (next & 0x7F) << shift;
      if (next >= 0) {
        return number;
      }
    }
    throw damaged();
  }

  private void require(boolean sound) {
    if (!sound) {
      throw damaged();
    }
  }

  private CorruptDataException damaged() {
    return new CorruptDataException(
        profile, "the stored data is damaged: a layer does not fit the bytes beneath it");
  }
}
