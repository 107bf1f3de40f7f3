package dev.escrow.internal.client;

import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import dev.escrow.storage.Version;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A storage call that is safe to send any number of times. Immutable.
 *
 * @param action the name of the storage method
 */
public record StorageCall<R>(
    String action, Priority priority, Function<Storage, CompletableFuture<R>> start) {
  static final String VERIFY = "verify";

  /** How a call waits for one of the gate's slots. */
  public enum Priority {
    /** In order. */
    NORMAL,
    /** Before normal calls: it finishes work that others wait for. */
    FIRST,
    /** Not at all. Only presence uses this, for a handful of calls at a time. */
    DIRECT
  }

  public static StorageCall<Optional<Item>> read(Key key) {
    return new StorageCall<>("read", Priority.NORMAL, storage -> storage.read(key));
  }

  public static StorageCall<List<Item>> list(String partition, String sortPrefix) {
    return new StorageCall<>(
        "list", Priority.NORMAL, storage -> storage.list(partition, sortPrefix));
  }

  public static StorageCall<Boolean> write(Item item, Condition condition) {
    return new StorageCall<>("write", Priority.NORMAL, storage -> storage.write(item, condition));
  }

  public static StorageCall<Boolean> delete(Key key, Version version) {
    return new StorageCall<>("delete", Priority.NORMAL, storage -> storage.delete(key, version));
  }

  public static StorageCall<Boolean> delete(Item item) {
    return delete(item.key(), item.version());
  }

  public static StorageCall<Item> decide(Proposal proposal) {
    return new StorageCall<>("decide", Priority.FIRST, storage -> storage.decide(proposal));
  }

  public static StorageCall<Storage.Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor) {
    return new StorageCall<>(
        "scan", Priority.NORMAL, storage -> storage.scan(partitionPrefix, sortPrefix, cursor));
  }

  public static StorageCall<Storage.Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor, int limit) {
    return new StorageCall<>(
        "scan",
        Priority.NORMAL,
        storage -> storage.scan(partitionPrefix, sortPrefix, cursor, limit));
  }

  public static StorageCall<Void> verify() {
    return new StorageCall<>(VERIFY, Priority.NORMAL, Storage::verify);
  }

  /** The same call, waiting differently. */
  public StorageCall<R> at(Priority other) {
    return new StorageCall<>(action, other, start);
  }
}
