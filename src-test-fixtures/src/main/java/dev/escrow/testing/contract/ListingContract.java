package dev.escrow.testing.contract;

import static dev.escrow.testing.contract.Samples.AWKWARD;
import static dev.escrow.testing.contract.Samples.assertSameItems;
import static dev.escrow.testing.contract.Samples.item;
import static dev.escrow.testing.contract.Samples.itemOfSize;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Listing a partition and scanning the table. */
interface ListingContract {
  @Test
  default void aListTakesItsPartitionAndPrefixLiterally(Probe storage) {
    List<Item> items = createAwkwardItems(storage);

    for (String text : AWKWARD) {
      assertSameItems(
          items.stream().filter(item -> item.key().partition().equals(text)).toList(),
          storage.list(text, ""),
          "partition " + text);
      assertSameItems(matching(items, "x", text), storage.list("x", text), "prefix " + text);
    }
  }

  @Test
  default void aScanTakesBothPrefixesLiterally(Probe storage) {
    List<Item> items = createAwkwardItems(storage);

    for (String text : AWKWARD) {
      assertSameItems(matching(items, text, ""), storage.scan(text, ""), "partitions " + text);
      assertSameItems(matching(items, "", text), storage.scan("", text), "sort keys " + text);
      assertSameItems(matching(items, text, "a"), storage.scan(text, "a"), "both, " + text);
    }
  }

  @Test
  default void aListHoldsAPartitionOfSeveralMegabytes(Probe storage) {
    List<Item> items = storage.createAll(14, i -> itemOfSize(new Key("p", "c" + i), 1, 256 * 1024));

    assertSameItems(items, storage.list("p", "c"), "the partition");
  }

  @Test
  default void aScanComesInPagesAndMissesNothing(Probe storage) {
    List<Item> items =
        storage.createAll(
            1100,
            i -> {
              String text = AWKWARD.get(i % AWKWARD.size());
              return itemOfSize(new Key(text + i % 3, i + text), 1, 2000);
            });
    Item rare = storage.create(item(new Key("rare", "rare"), 1, 1));

    List<Item> all = new ArrayList<>(items);
    all.add(rare);
    List<Item> found =
        storage.scan("", "", page -> assertTrue(page.size() < all.size(), "one page held it all"));
    assertSameItems(all, found, "the whole table");
    assertEquals(List.of(rare), storage.scan("", "rare"));
    assertSameItems(matching(items, "a", "1"), storage.scan("a", "1"), "both prefixes");
    assertSameItems(matching(items, "?1", ""), storage.list("?1", ""), "one partition");
  }

  /** Pruning deletes as it scans, so the item that a cursor names may be gone. */
  @Test
  default void aScanYieldsLastingItemsOnceWhileOthersComeAndGo(Probe storage) {
    List<Item> items =
        storage.createAll(300, i -> itemOfSize(new Key("p" + i % 100, "old" + i), 1, 8000));

    List<Item> found =
        storage.scan(
            "",
            "",
            page -> {
              if (!page.isEmpty()) {
                Item last = page.get(page.size() - 1);
                assertTrue(storage.delete(last.key(), last.version()), "seen twice: " + last.key());
                if (last.key().sort().startsWith("old")) {
                  storage.create(item(new Key("z", "new" + last.key().sort()), 1, 1));
                }
              }
            });

    assertSameItems(items, matching(found, "", "old"), "the items that were there at the start");
  }

  private static List<Item> createAwkwardItems(Probe storage) {
    List<Key> keys = new ArrayList<>();
    for (String text : AWKWARD) {
      keys.addAll(List.of(new Key(text, "a"), new Key(text, "b"), new Key("x", text)));
    }
    return storage.createAll(keys.size(), i -> item(keys.get(i), 1, i));
  }

  private static List<Item> matching(List<Item> items, String partitionPrefix, String sortPrefix) {
    return items.stream()
        .filter(item -> item.key().partition().startsWith(partitionPrefix))
        .filter(item -> item.key().sort().startsWith(sortPrefix))
        .toList();
  }
}
