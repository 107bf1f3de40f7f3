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
 * @param key the item, or the prefixes of a listing or a scan
 */
public record StorageCall<R>(
    String action, Key key, boolean writes, Function<Storage, CompletableFuture<R>> start) {
  static final String VERIFY = "verify";
  private static final Key TABLE = new Key("", "");

  public static StorageCall<Optional<Item>> read(Key key) {
    return new StorageCall<>("read", key, false, storage -> storage.read(key));
  }

  public static StorageCall<List<Item>> list(String partition, String sortPrefix) {
    return new StorageCall<>(
        "list",
        new Key(partition, sortPrefix),
        false,
        storage -> storage.list(partition, sortPrefix));
  }

  public static StorageCall<Boolean> write(Item item, Condition condition) {
    return new StorageCall<>("write", item.key(), true, storage -> storage.write(item, condition));
  }

  public static StorageCall<Boolean> delete(Key key, Version version) {
    return new StorageCall<>("delete", key, true, storage -> storage.delete(key, version));
  }

  public static StorageCall<Boolean> delete(Item item) {
    return delete(item.key(), item.version());
  }

  public static StorageCall<Item> decide(Proposal proposal) {
    return new StorageCall<>("decide", proposal.key(), true, storage -> storage.decide(proposal));
  }

  public static StorageCall<Storage.Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor) {
    return new StorageCall<>(
        "scan", TABLE, false, storage -> storage.scan(partitionPrefix, sortPrefix, cursor));
  }

  public static StorageCall<Storage.Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor, int limit) {
    return new StorageCall<>(
        "scan", TABLE, false, storage -> storage.scan(partitionPrefix, sortPrefix, cursor, limit));
  }

  public static StorageCall<Void> verify() {
    return new StorageCall<>(VERIFY, TABLE, false, Storage::verify);
  }
}
