package dev.escrow.examples.backend;

import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import dev.escrow.storage.Version;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A private corner of a table that may hold other data. Every partition gets a random prefix, so
 * nothing else can be read, changed or collided with. Thread-safe.
 */
public final class Sandbox implements Storage, AutoCloseable {
  private final Storage table;
  private final String prefix = "escrow-demo-" + UUID.randomUUID() + "/";
  private final Set<Key> written = ConcurrentHashMap.newKeySet();

  /** A new, empty corner of this table. */
  public Sandbox(Storage table) {
    this.table = table;
  }

  @Override
  public CompletableFuture<Optional<Item>> read(Key key) {
    return table.read(stored(key)).thenApply(item -> item.map(this::shown));
  }

  @Override
  public CompletableFuture<List<Item>> list(String partition, String sortPrefix) {
    return table.list(prefix + partition, sortPrefix).thenApply(this::shown);
  }

  @Override
  public CompletableFuture<Boolean> write(Item item, Condition condition) {
    written.add(item.key());
    return table.write(new Item(stored(item.key()), item.version(), item.fields()), condition);
  }

  @Override
  public CompletableFuture<Boolean> delete(Key key, Version version) {
    return table.delete(stored(key), version);
  }

  @Override
  public CompletableFuture<Item> decide(Proposal it) {
    written.add(it.key());
    return table
        .decide(
            new Proposal(
                stored(it.key()), it.attempt(), it.entry(), it.epoch(), it.format(), it.time()))
        .thenApply(this::shown);
  }

  @Override
  public CompletableFuture<Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor) {
    return table
        .scan(prefix + partitionPrefix, sortPrefix, cursor)
        .thenApply(page -> new Page(shown(page.items()), page.next()));
  }

  @Override
  public int itemLimit() {
    return table.itemLimit() - prefix.length();
  }

  @Override
  public CompletableFuture<Void> verify() {
    return table.verify();
  }

  /** Deletes what was written here. Stop every server first. This blocks. */
  @Override
  public void close() {
    for (Key key : written) {
      read(key).join().ifPresent(item -> delete(key, item.version()).join());
    }
  }

  private Key stored(Key key) {
    return new Key(prefix + key.partition(), key.sort());
  }

  private Item shown(Item item) {
    Key key = new Key(item.key().partition().substring(prefix.length()), item.key().sort());
    return new Item(key, item.version(), item.fields());
  }

  private List<Item> shown(List<Item> items) {
    return items.stream().map(this::shown).toList();
  }
}
