package dev.escrow.testing.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Keys, items and proposals that the contract's tests share. */
final class Samples {
  static final Key KEY = new Key("players#alice", "head");

  /** Texts that a collation, a pattern, a separator, an encoding or a quote could confuse. */
  static final List<String> AWKWARD =
      List.of(
          "a",
          "A",
          "a ",
          " a",
          "ab",
          "a%",
          "%",
          "a_",
          "_",
          "a#",
          "#",
          "a:b",
          "a/b",
          "a*",
          "a\\",
          "a'",
          "a\"",
          "' OR '1'='1",
          "a\0",
          "a\0b",
          "\0",
          "a\n",
          "\u00e9",
          "e\u0301",
          "e",
          "?",
          "a😀",
          "😀",
          "😁",
          "\uffff",
          "a\uffff",
          "a\udbff\udfff",
          "1",
          "01",
          ":pk");

  private Samples() {}

  static Item item(Key key, long epoch, long sequence) {
    Value label = new Value.Text(epoch + "." + sequence);
    return new Item(key, new Version(epoch, sequence), Map.of("label", label));
  }

  /** An item of exactly this {@link Item#size()}, which does not compress. */
  static Item itemOfSize(Key key, long sequence, int size) {
    Version version = new Version(1, sequence);
    int rest = new Item(key, version, Map.of("data", new Value.Text(""))).size();
    byte[] data = new byte[size - rest];
    new Random(key.hashCode() + sequence).nextBytes(data);
    return new Item(key, version, Map.of("data", new Value.Bytes(data)));
  }

  static Proposal commit(Key key, String attempt, long time) {
    return new Proposal(key, attempt, entryOf(attempt), 100 + time, 1, time);
  }

  static Proposal ruling(Key key, String attempt, long time) {
    return new Proposal(key, attempt, null, 100 + time, 1, time);
  }

  static Value entryOf(String attempt) {
    Value parties = new Value.Values(List.of(new Value.Text(attempt), new Value.Whole(7)));
    return new Value.Fields(Map.of(attempt, parties));
  }

  /** The same items, each as often, in any order. */
  static void assertSameItems(Collection<Item> expected, Collection<Item> actual, String what) {
    assertEquals(keys(expected), keys(actual), what);
    assertEquals(sorted(expected), sorted(actual), what);
  }

  private static List<Key> keys(Collection<Item> items) {
    return items.stream().map(Item::key).sorted().toList();
  }

  private static List<Item> sorted(Collection<Item> items) {
    return items.stream().sorted(Comparator.comparing(Item::key)).toList();
  }
}
