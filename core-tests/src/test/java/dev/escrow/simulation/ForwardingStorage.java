package dev.escrow.simulation;

import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import dev.escrow.storage.Version;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Passes every call on to the table. */
abstract class ForwardingStorage implements Storage {
  private final Storage table;

  ForwardingStorage(Storage table) {
    this.table = table;
  }

  @Override
  public CompletableFuture<Optional<Item>> read(Key key) {
    return table.read(key);
  }

  @Override
  public CompletableFuture<List<Item>> list(String partition, String sortPrefix) {
    return table.list(partition, sortPrefix);
  }

  @Override
  public CompletableFuture<Boolean> write(Item item, Condition condition) {
    return table.write(item, condition);
  }

  @Override
  public CompletableFuture<Boolean> delete(Key key, Version version) {
    return table.delete(key, version);
  }

  @Override
  public CompletableFuture<Item> decide(Proposal proposal) {
    return table.decide(proposal);
  }

  @Override
  public CompletableFuture<Page> scan(String partition, String sort, @Nullable String cursor) {
    return table.scan(partition, sort, cursor);
  }

  @Override
  public int itemLimit() {
    return table.itemLimit();
  }
}
