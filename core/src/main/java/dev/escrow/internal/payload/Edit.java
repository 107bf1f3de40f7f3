package dev.escrow.internal.payload;

import java.util.Arrays;
import java.util.List;

/**
 * How to make some bytes from those beneath them: a sequence of pieces, each a copy of a stretch
 * beneath or a literal. Edits compose without any bytes, so layers can be merged with no older
 * version in memory. Immutable.
 */
final class Edit {
  /**
   * The source of a literal is this plus its offset in an array of literals, and so is negative.
   */
  static final int LITERAL = Integer.MIN_VALUE;

  private final int[] sources;
  private final int[] ends;

  private Edit(int[] sources, int[] ends) {
    this.sources = sources;
    this.ends = ends;
  }

  /** The one edit that does what these do in turn. Halving keeps it fast for many. */
  static Edit compose(List<Edit> lowestFirst) {
    int half = lowestFirst.size() / 2;
    return half == 0
        ? lowestFirst.get(0)
        : compose(lowestFirst.subList(0, half))
            .then(compose(lowestFirst.subList(half, lowestFirst.size())));
  }

  private Edit then(Edit upper) {
    Builder both = new Builder(pieces() + upper.pieces());
    int piece = 0;
    for (int i = 0; i < upper.pieces(); i++) {
      int at = upper.source(i);
      int to = at + upper.length(i);
      if (upper.isLiteral(i)) {
        both.add(at, to - at);
        continue;
      }
      piece = pieceAt(at, piece);
      for (; ends[piece] < to; at = ends[piece++]) {
        both.add(sources[piece] + (at - start(piece)), ends[piece] - at);
      }
      both.add(sources[piece] + (at - start(piece)), to - at);
    }
    return both.build();
  }

  /** Most copies start in the piece where the last one ended. */
  private int pieceAt(int position, int likely) {
    if (start(likely) <= position && position < ends[likely]) {
      return likely;
    }
    int found = Arrays.binarySearch(ends, position);
    return found < 0 ? ~found : found + 1;
  }

  /** Writes the result at the start of an array that is large enough. */
  void apply(byte[] beneath, byte[] literals, byte[] result) {
    for (int i = 0; i < pieces(); i++) {
      if (isLiteral(i)) {
        System.arraycopy(literals, sources[i] - LITERAL, result, start(i), length(i));
      } else {
        System.arraycopy(beneath, sources[i], result, start(i), length(i));
      }
    }
  }

  /** The size of the result. */
  int size() {
    return start(pieces());
  }

  /** How much of the result is literal. */
  int literalSize() {
    int size = 0;
    for (int i = 0; i < pieces(); i++) {
      size += isLiteral(i) ? length(i) : 0;
    }
    return size;
  }

  int pieces() {
    return ends.length;
  }

  boolean isLiteral(int piece) {
    return sources[piece] < 0;
  }

  int source(int piece) {
    return sources[piece];
  }

  /** Where a piece starts in the result. */
  int start(int piece) {
    return piece == 0 ? 0 : ends[piece - 1];
  }

  int length(int piece) {
    return ends[piece] - start(piece);
  }

  /** Gathers pieces in order, and joins those that continue each other. */
  static final class Builder {
    private int[] sources;
    private int[] ends;
    private int count;

    Builder() {
      this(16);
    }

    Builder(int expectedPieces) {
      sources = new int[expectedPieces + 1];
      ends = new int[expectedPieces + 1];
    }

    int size() {
      return start(count);
    }

    void add(int source, int length) {
      if (length == 0) {
        return;
      }
      if (count > 0 && sources[count - 1] + (size() - start(count - 1)) == source) {
        ends[count - 1] += length;
        return;
      }
      if (count == ends.length) {
        sources = Arrays.copyOf(sources, 2 * count);
        ends = Arrays.copyOf(ends, 2 * count);
      }
      sources[count] = source;
      ends[count] = size() + length;
      count++;
    }

    /** Takes back what lies beyond a position, except that it never cuts a copy in two. */
    void retreatTo(int position) {
      while (count > 0 && start(count - 1) >= position) {
        count--;
      }
      if (count > 0 && sources[count - 1] < 0) {
        ends[count - 1] = Math.min(ends[count - 1], position);
      }
    }

    Edit build() {
      return new Edit(Arrays.copyOf(sources, count), Arrays.copyOf(ends, count));
    }

    private int start(int piece) {
      return piece == 0 ? 0 : ends[piece - 1];
    }
  }
}
