package dev.escrow.benchmarks.rivals;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each of a player's entries a numbered slot, so that a change takes the fewest writes. An
 * entry keeps its slot wherever it moves, and a new one takes over the slot of one that has gone.
 */
final class Slots {
  /** The slots to write, with their entries, and the slots to delete. */
  record Changes(Map<Integer, String> written, List<Integer> deleted) {}

  private List<String> entries = List.of();
  private List<Integer> slots = List.of();
  private int made;
  private boolean reordered;

  Changes changeTo(List<String> next) {
    Map<String, Deque<Integer>> positions = new HashMap<>();
    for (int i = 0; i < entries.size(); i++) {
      positions.computeIfAbsent(entries.get(i), first -> new ArrayDeque<>()).add(i);
    }
    Integer[] placed = new Integer[next.size()];
    int last = -1;
    for (int i = 0; i < placed.length; i++) {
      Deque<Integer> same = positions.get(next.get(i));
      if (same != null && !same.isEmpty()) {
        int position = same.remove();
        placed[i] = slots.get(position);
        reordered |= position < last;
        last = position;
      }
    }
    Deque<Integer> free = new ArrayDeque<>();
    positions.values().stream().flatMap(Deque::stream).sorted().map(slots::get).forEach(free::add);
    Map<Integer, String> written = new LinkedHashMap<>();
    for (int i = 0; i < placed.length; i++) {
      if (placed[i] == null) {
        placed[i] = free.isEmpty() ? made++ : free.remove();
        written.put(placed[i], next.get(i));
      }
    }
    entries = next;
    slots = List.of(placed);
    return new Changes(written, List.copyOf(free));
  }

  /** Every slot, with its entry. */
  Map<Integer, String> all() {
    Map<Integer, String> all = new LinkedHashMap<>();
    for (int i = 0; i < slots.size(); i++) {
      all.put(slots.get(i), entries.get(i));
    }
    return all;
  }

  /** The slots in order, at two bytes each. It is empty until the player has reordered them. */
  byte[] order() {
    if (!reordered) {
      return new byte[0];
    }
    ByteBuffer order = ByteBuffer.allocate(Short.BYTES * slots.size());
    slots.forEach(slot -> order.putShort(slot.shortValue()));
    return order.array();
  }
}
