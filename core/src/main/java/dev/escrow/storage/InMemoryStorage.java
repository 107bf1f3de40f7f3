package dev.escrow.storage;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The reference {@link Storage}, for tests and demos. It is thread-safe, answers on the calling
 * thread, and has DynamoDB's item limit.
 */
public final class InMemoryStorage implements Storage {
  private static final int ITEM_LIMIT = 400_000;
  private static final int PAGE_ITEMS = 100;

  private final NavigableMap<Key, Item> items = new TreeMap<>();

  /** Every stored item, in key order. */
  public synchronized List<Item> items() {
    return List.copyOf(items.values());
  }

  @Override
  public synchronized CompletableFuture<Optional<Item>> read(Key key) {
    return completedFuture(Optional.ofNullable(items.get(key)));
  }

  @Override
  public synchronized CompletableFuture<List<Item>> list(String partition, String sortPrefix) {
    List<Item> found = new ArrayList<>();
    for (Item item : items.tailMap(new Key(partition, sortPrefix)).values()) {
      if (!item.key().partition().equals(partition) || !item.key().sort().startsWith(sortPrefix)) {
        break;
      }
      found.add(item);
    }
    return completedFuture(found);
  }

  @Override
  public synchronized CompletableFuture<Boolean> write(Item item, Condition condition) {
    int size = item.size();
    if (size > ITEM_LIMIT) {
      String message = "an item of " + size + " bytes is over the limit of " + ITEM_LIMIT;
      return failedFuture(new StorageException(StorageException.Kind.REFUSED, message, null));
    }
    boolean holds = condition.holdsFor(versionOf(item.key()));
    if (holds) {
      items.put(item.key(), item);
    }
    return completedFuture(holds);
  }

  @Override
  public synchronized CompletableFuture<Boolean> delete(Key key, Version version) {
    return completedFuture(version.equals(versionOf(key)) && items.remove(key) != null);
  }

  @Override
  public synchronized CompletableFuture<Item> decide(Proposal proposal) {
    Item decided = proposal.applyTo(items.get(proposal.key()));
    items.put(proposal.key(), decided);
    return completedFuture(decided);
  }

  @Override
  public CompletableFuture<Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor) {
    return scan(partitionPrefix, sortPrefix, cursor, PAGE_ITEMS);
  }

  @Override
  public synchronized CompletableFuture<Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor, int limit) {
    Key from = cursor == null ? new Key(partitionPrefix, "") : keyOf(cursor);
    List<Item> found = new ArrayList<>();
    for (Item item : items.tailMap(from).values()) {
      if (!item.key().partition().startsWith(partitionPrefix)) {
        break;
      }
      if (found.size() == Math.min(limit, PAGE_ITEMS)) {
        return completedFuture(new Page(found, cursorOf(item.key())));
      }
      if (item.key().sort().startsWith(sortPrefix)) {
        found.add(item);
      }
    }
    return completedFuture(new Page(found, null));
  }

  @Override
  public int itemLimit() {
    return ITEM_LIMIT;
  }

  private @Nullable Version versionOf(Key key) {
    Item stored = items.get(key);
    return stored == null ? null : stored.version();
  }

  private static String cursorOf(Key key) {
    return key.partition().length() + ":" + key.partition() + key.sort();
  }

  private static Key keyOf(String cursor) {
    int start = cursor.indexOf(':') + 1;
    int end = start + Integer.parseInt(cursor.substring(0, start - 1));
    return new Key(cursor.substring(start, end), cursor.substring(end));
  }
}
