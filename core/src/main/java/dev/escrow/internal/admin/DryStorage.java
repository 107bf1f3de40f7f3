package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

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

/** Reads the real table, and only pretends to write. So a dry run is the real run's own code. */
record DryStorage(Storage table) implements Storage {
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
    return completedFuture(true);
  }

  @Override
  public CompletableFuture<Boolean> delete(Key key, Version version) {
    return completedFuture(true);
  }

  @Override
  public CompletableFuture<Item> decide(Proposal proposal) {
    return table.read(proposal.key()).thenApply(stored -> proposal.applyTo(stored.orElse(null)));
  }

  @Override
  public CompletableFuture<Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor) {
    return table.scan(partitionPrefix, sortPrefix, cursor);
  }

  @Override
  public CompletableFuture<Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor, int limit) {
    return table.scan(partitionPrefix, sortPrefix, cursor, limit);
  }

  @Override
  public CompletableFuture<Void> verify() {
    return table.verify();
  }

  @Override
  public int itemLimit() {
    return table.itemLimit();
  }
}
