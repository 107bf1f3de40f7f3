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
   */
  CompletableFuture<Page> scan(String partitionPrefix, String sortPrefix, @Nullable String cursor);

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
   */
  record Page(List<Item> items, @Nullable String next) {
    public Page {
      items = List.copyOf(items);
    }
  }
}
