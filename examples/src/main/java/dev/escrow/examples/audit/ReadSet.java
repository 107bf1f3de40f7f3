package dev.escrow.examples.audit;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import dev.escrow.storage.StorageException;
import dev.escrow.storage.Version;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A read-only storage that remembers what was read through it, and can tell whether all of that is
 * still stored. Thread-safe.
 */
final class ReadSet implements Storage {
  private final Storage table;
  private final Queue<Supplier<CompletableFuture<Boolean>>> checks = new ConcurrentLinkedQueue<>();

  ReadSet(Storage table) {
    this.table = table;
  }

  /** Forgets what has been read. */
  void clear() {
    checks.clear();
  }

  /**
   * Reads everything again. A version never repeats, so if nothing differs, then all of it was
   * stored together at the instant that this was called. This blocks.
   */
  boolean isUnchanged() {
    List<CompletableFuture<Boolean>> answers = checks.stream().map(Supplier::get).toList();
    return answers.stream().allMatch(CompletableFuture::join);
  }

  @Override
  public CompletableFuture<Optional<Item>> read(Key key) {
    return remember(() -> table.read(key), item -> item.map(Item::version));
  }

  @Override
  public CompletableFuture<List<Item>> list(String partition, String sortPrefix) {
    return remember(
        () -> table.list(partition, sortPrefix),
        items -> items.stream().collect(Collectors.toMap(Item::key, Item::version)));
  }

  private <T> CompletableFuture<T> remember(
      Supplier<CompletableFuture<T>> read, Function<T, Object> versions) {
    return read.get()
        .thenApply(
            first -> {
              checks.add(
                  () -> read.get().thenApply(versions).thenApply(versions.apply(first)::equals));
              return first;
            });
  }

  @Override
  public CompletableFuture<Boolean> write(Item item, Condition condition) {
    return refuse();
  }

  @Override
  public CompletableFuture<Boolean> delete(Key key, Version version) {
    return refuse();
  }

  @Override
  public CompletableFuture<Item> decide(Proposal proposal) {
    return refuse();
  }

  @Override
  public CompletableFuture<Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor) {
    return refuse();
  }

  @Override
  public int itemLimit() {
    return table.itemLimit();
  }

  private static <T> CompletableFuture<T> refuse() {
    return failedFuture(
        new StorageException(StorageException.Kind.REFUSED, "an audit only reads by key", null));
  }
}
