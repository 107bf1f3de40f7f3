package dev.escrow.benchmarks.rig;

import dev.escrow.benchmarks.wire.Units;
import dev.escrow.storage.Condition;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import dev.escrow.storage.Version;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table in memory that adds up what DynamoDB would bill for its reads. One thread. */
public final class MeteredReads implements Storage {
  private final InMemoryStorage table = new InMemoryStorage();
  private double units;

  public MeteredReads(List<Item> items) {
    items.forEach(item -> table.write(item, Condition.ABSENT).join());
  }

  public List<Item> items() {
    return table.items();
  }

  public double units() {
    return units;
  }

  @Override
  public CompletableFuture<Optional<Item>> read(Key key) {
    return table.read(key).whenComplete((found, failure) -> bill(found.stream()));
  }

  @Override
  public CompletableFuture<List<Item>> list(String partition, String sortPrefix) {
    return table.list(partition, sortPrefix).whenComplete((found, failure) -> bill(found.stream()));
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
  public CompletableFuture<Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor) {
    throw new UnsupportedOperationException("no billing rule for a scan");
  }

  @Override
  public int itemLimit() {
    return table.itemLimit();
  }

  private void bill(Stream<Item> items) {
    units += Units.toRead(items.mapToInt(Item::size).sum(), true);
  }
}
