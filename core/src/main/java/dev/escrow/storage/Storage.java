package dev.escrow.storage;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A table of versioned items, each read and written atomically.
 *
 * <p>Every read is strongly consistent. Methods are called from many threads and must not block.
 * Failures arrive as a {@link StorageException}; any other exception counts as {@link
 * StorageException.Kind#FATAL}. Core cancels the future of a call that it has stopped waiting for.
 * A call may safely take effect late, or more than once.
 */
public interface Storage {
  /** Reads one item. */
  CompletableFuture<Optional<Item>> read(Key key);

  /**
   * Reads every item of a partition whose sort key starts with the prefix, in any order. The result
   * need not be a snapshot, but holds every item that existed throughout the call.
   */
  CompletableFuture<List<Item>> list(String partition, String sortPrefix);

  /**
   * Replaces the whole item if the condition holds, and says whether it held. A client that retries
   * answers for its last try: an earlier one may have applied, here and in {@link #delete}.
   */
  CompletableFuture<Boolean> write(Item item, Condition condition);

  /** Deletes the item if it is stored at exactly this version, and says whether it was. */
  CompletableFuture<Boolean> delete(Key key, Version version);

  /**
   * Atomically replaces a journal record with {@link Proposal#applyTo}, and returns what is then
   * stored.
   */
  CompletableFuture<Item> decide(Proposal proposal);

  /**
   * Reads one page, of bounded size, of the items whose keys start with both prefixes. Following
   * the cursors from {@code null} yields, once, every item that existed throughout.
   *
   * <p>An item that the adapter cannot read, such as another program's, should not fail the page.
   * Return what can be read of it, without its {@link Proposal#FORMAT}: core then skips it, or
   * reports it as damaged if it has the key of one of Escrow's records.
   */
  CompletableFuture<Page> scan(String partitionPrefix, String sortPrefix, @Nullable String cursor);

  /**
   * As {@link #scan(String, String, String)}, looking at no more than about {@code limit} items.
   * The operator's tool paces itself with it. By default the limit is ignored.
   */
  default CompletableFuture<Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor, int limit) {
    return scan(partitionPrefix, sortPrefix, cursor);
  }

  /** The largest {@link Item#size()} that can be stored. Core needs at least 256 KiB. */
  int itemLimit();

  /** Checks that the table exists and is fit for use. Core calls it before its first lock. */
  default CompletableFuture<Void> verify() {
    return CompletableFuture.completedFuture(null);
  }

  /**
   * Part of a scan.
   *
   * @param items may be empty though more pages follow
   * @param next the cursor of the next page, or null after the last
   * @param readUnits what the page cost, in units of 4 KiB, with the items that were passed over
   */
  record Page(List<Item> items, @Nullable String next, double readUnits) {
    private static final double UNIT_BYTES = 4096;

    public Page {
      items = List.copyOf(items);
    }

    /** A page that cost as much as its own items. */
    public Page(List<Item> items, @Nullable String next) {
      this(items, next, items.stream().mapToLong(Item::size).sum() / UNIT_BYTES);
    }
  }
}
