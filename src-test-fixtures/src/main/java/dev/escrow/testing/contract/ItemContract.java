package dev.escrow.testing.contract;

import static dev.escrow.testing.contract.Probe.await;
import static dev.escrow.testing.contract.Probe.failureOf;
import static dev.escrow.testing.contract.Samples.AWKWARD;
import static dev.escrow.testing.contract.Samples.KEY;
import static dev.escrow.testing.contract.Samples.assertSameItems;
import static dev.escrow.testing.contract.Samples.item;
import static dev.escrow.testing.contract.Samples.itemOfSize;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.StorageException;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Reading, writing and deleting one item. */
interface ItemContract {
  @Test
  default void aNewStorageIsFitAndEmpty(Probe storage) {
    await(storage.async().verify());
    assertEquals(Optional.empty(), storage.read(KEY));
    assertEquals(List.of(), storage.list(KEY.partition(), ""));
    assertEquals(List.of(), storage.scan("", ""));
  }

  @Test
  default void everyKindOfValueReadsBackEqual(Probe storage) {
    byte[] everyByte = new byte[256];
    for (int i = 0; i < everyByte.length; i++) {
      everyByte[i] = (byte) i;
    }
    List<Value> values = new ArrayList<>();
    for (long number : new long[] {0, -1, 1000, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE}) {
      values.add(new Value.Whole(number));
    }
    AWKWARD.forEach(text -> values.add(new Value.Text(text)));
    values.add(new Value.Text(""));
    values.add(new Value.Text(""));
    values.add(new Value.Bytes(everyByte));
    values.add(new Value.Values(List.of()));
    values.add(new Value.Fields(Map.of()));

    Map<String, Value> fields = new HashMap<>();
    values.forEach(value -> fields.put("field" + fields.size(), value));
    AWKWARD.forEach(name -> fields.put(name, new Value.Text(name)));
    fields.put("list", new Value.Values(values));
    fields.put("nested", new Value.Values(List.of(new Value.Fields(fields))));
    Item item = storage.create(new Item(KEY, new Version(1, 1), fields));

    assertEquals(Optional.of(item), storage.read(KEY));
    assertEquals(List.of(item), storage.list(KEY.partition(), ""));
    assertEquals(List.of(item), storage.scan("", ""));
  }

  @Test
  default void aWriteReplacesTheWholeItem(Probe storage) {
    Item before = storage.create(item(KEY, 1, 1));
    Item bare = new Item(KEY, new Version(0, 0), Map.of());

    assertTrue(storage.write(bare, Condition.exactly(before.version())));
    assertEquals(Optional.of(bare), storage.read(KEY));
  }

  @Test
  default void absentHoldsOnlyWhileNothingIsStored(Probe storage) {
    Item first = storage.create(item(KEY, 0, 0));

    assertFalse(storage.write(item(KEY, 2, 2), Condition.ABSENT));
    assertFalse(storage.write(first, Condition.ABSENT));
    assertEquals(Optional.of(first), storage.read(KEY));
    assertTrue(storage.delete(KEY, first.version()));
    storage.create(item(KEY, 3, 3));
  }

  @Test
  default void aRangeNeverHoldsForAMissingItem(Probe storage) {
    assertFalse(storage.write(item(KEY, 0, 1), new Condition.Between(0, 0, Long.MAX_VALUE)));
    assertEquals(Optional.empty(), storage.read(KEY));
  }

  @Test
  default void aRangeHoldsForItsEpochWithBothEndsIncluded(Probe storage) {
    // Around 10 text sorts unlike numbers, and near the top a double cannot tell neighbours apart.
    for (long n : new long[] {10, Long.MAX_VALUE - 1}) {
      long[] near = {n - 1, n, n + 1};
      int row = 0;
      for (long epoch : near) {
        for (long lowest : near) {
          for (long highest : near) {
            Condition range = new Condition.Between(epoch, lowest, highest);
            Item stored = storage.create(item(new Key("range" + n, "row" + row++), n, n));
            Item next = item(stored.key(), 5, 5);
            boolean holds = range.holdsFor(stored.version());

            assertEquals(holds, storage.write(next, range), range + " on " + stored.version());
            assertEquals(Optional.of(holds ? next : stored), storage.read(stored.key()));
          }
        }
      }
    }
  }

  @Test
  default void aResentWriteHoldsAndALateOneDoesNot(Probe storage) {
    storage.create(item(KEY, 1, 1));

    assertTrue(storage.write(item(KEY, 1, 3), new Condition.Between(1, 0, 3)));
    assertTrue(storage.write(item(KEY, 1, 3), new Condition.Between(1, 0, 3)));
    assertFalse(storage.write(item(KEY, 1, 2), new Condition.Between(1, 0, 2)));
    assertEquals(Optional.of(item(KEY, 1, 3)), storage.read(KEY));
  }

  @Test
  default void aDeleteNeedsTheExactVersion(Probe storage) {
    Item stored = storage.create(item(KEY, 5, 5));
    Item neighbour = storage.create(item(new Key(KEY.partition(), "chunk"), 5, 5));

    for (Version other :
        List.of(new Version(4, 5), new Version(6, 5), new Version(5, 4), new Version(5, 6))) {
      assertFalse(storage.delete(KEY, other), other.toString());
    }
    assertEquals(Optional.of(stored), storage.read(KEY));
    assertTrue(storage.delete(KEY, stored.version()));
    assertFalse(storage.delete(KEY, stored.version()));
    assertEquals(Optional.empty(), storage.read(KEY));
    assertEquals(List.of(neighbour), storage.list(KEY.partition(), ""));
  }

  @Test
  default void keysAreComparedExactly(Probe storage) {
    List<Key> keys = new ArrayList<>();
    for (String text : AWKWARD) {
      keys.addAll(List.of(new Key(text, "x"), new Key("x", text)));
    }
    for (String separator : List.of("", "#", ":", "/", "|", "\0")) {
      keys.addAll(
          List.of(new Key("p" + separator + "q", "r"), new Key("p", "q" + separator + "r")));
    }
    List<Item> items = storage.createAll(keys.size(), i -> item(keys.get(i), 1, i));

    for (Item item : items) {
      assertEquals(Optional.of(item), storage.read(item.key()));
    }
    assertSameItems(items, storage.scan("", ""), "the whole table");
  }

  @Test
  default void theLongestKeysAreKeptWhole(Probe storage) {
    String start =
        new Random(1).ints(2047, '!', '~').mapToObj(Character::toString).collect(joining());
    String sort = new StringBuilder(start).reverse().substring(0, 1023);
    List<Key> keys =
        List.of(
            new Key(start + "a", sort + "a"),
            new Key(start + "a", sort + "b"),
            new Key(start + "b", sort + "a"),
            new Key("😀".repeat(512), "😀".repeat(256)));

    for (Item item : storage.createAll(keys.size(), i -> item(keys.get(i), 1, i))) {
      assertEquals(Optional.of(item), storage.read(item.key()));
    }
  }

  @Test
  default void anItemAtTheLimitIsStoredAndOneOverItIsRefused(Probe storage) {
    int limit = storage.async().itemLimit();
    assertTrue(limit >= 256 * 1024, "core needs items of 256 KiB, and the limit is " + limit);
    Item largest = storage.create(itemOfSize(KEY, 1, limit));

    Item over = itemOfSize(KEY, 2, limit + 1);
    Throwable failure =
        failureOf(storage.async().write(over, Condition.exactly(largest.version())));

    StorageException refusal = assertInstanceOf(StorageException.class, failure);
    assertNotEquals(StorageException.Kind.RETRY, refusal.kind());
    assertEquals(Optional.of(largest), storage.read(KEY));
  }
}
