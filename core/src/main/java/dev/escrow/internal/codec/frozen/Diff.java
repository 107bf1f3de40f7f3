package dev.escrow.internal.codec.frozen;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Lines up two versions of a sequence of pairs, by identity, in one pass that touches no element.
 * It is exact for scattered single edits and for one block; otherwise it reports too much.
 */
final class Diff {
  /** The positions in the new version that were not matched. */
  final List<Integer> fresh = new ArrayList<>();

  /** The positions in the old version that were not matched. */
  final List<Integer> gone = new ArrayList<>();

  Diff(Pairs now, Pairs was) {
    int endNow = now.size();
    int endWas = was.size();
    int common = Math.min(endNow, endWas);
    int head = 0;
    while (head < common && now.matches(head, was, head)) {
      head++;
    }
    while (head < Math.min(endNow, endWas) && now.matches(endNow - 1, was, endWas - 1)) {
      endNow--;
      endWas--;
    }
    int i = head;
    int j = head;
    while (i < endNow && j < endWas) {
      if (now.matches(i, was, j)) {
        i++;
        j++;
      } else if (j + 1 < endWas && now.matches(i, was, j + 1)) {
        gone.add(j++);
      } else if (i + 1 < endNow && now.matches(i + 1, was, j)) {
        fresh.add(i++);
      } else {
        fresh.add(i++);
        gone.add(j++);
      }
    }
    IntStream.range(i, endNow).forEach(fresh::add);
    IntStream.range(j, endWas).forEach(gone::add);
  }
}
