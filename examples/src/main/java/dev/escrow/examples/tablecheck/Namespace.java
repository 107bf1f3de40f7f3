package dev.escrow.examples.tablecheck;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import dev.escrow.storage.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One check's view of a table, in which every partition key gains a prefix. Thread-safe. */
final class Namespace implements Storage, AutoCloseable {
  private static final int LONGEST_PARTITION = 2048;

  /** A scan reads and bills the whole table, so it is refused where there is other data. */
  static final class ScanRefused extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Scratch scratch;
  private final Storage table;
  private final String prefix;
  private final boolean mayScan;

  /** From each partition key that was written to the one that the check gave. */
  private final Map<String, String> written = new ConcurrentHashMap<>();

  Namespace(Scratch scratch, Storage table, String prefix, boolean mayScan) {
    this.scratch = scratch;
    this.table = table;
    this.prefix = prefix;
    this.mayScan = mayScan;
  }

  Set<String> written() {
    return Set.copyOf(written.keySet());
  }

  @Override
  public CompletableFuture<Optional<Item>> read(Key key) {
    return scratch.send(() -> table.read(inside(key))).thenApply(it -> it.map(this::outside));
  }

  @Override
  public CompletableFuture<List<Item>> list(String partition, String sortPrefix) {
    return scratch.send(() -> table.list(inside(partition), sortPrefix)).thenApply(this::outside);
  }

  @Override
  public CompletableFuture<Boolean> write(Item item, Condition condition) {
    Item stored = new Item(remember(item.key()), item.version(), item.fields());
    return scratch.send(() -> table.write(stored, condition));
  }

  @Override
  public CompletableFuture<Boolean> delete(Key key, Version version) {
    return scratch.send(() -> table.delete(inside(key), version));
  }

  @Override
  public CompletableFuture<Item> decide(Proposal it) {
    Proposal stored =
        new Proposal(
            remember(it.key()), it.attempt(), it.entry(), it.epoch(), it.format(), it.time());
    return scratch.send(() -> table.decide(stored)).thenApply(this::outside);
  }

  @Override
  public CompletableFuture<Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor) {
    if (!mayScan) {
      throw new ScanRefused();
    }
    return scratch
        .send(() -> table.scan(prefix + partitionPrefix, sortPrefix, cursor))
        .thenApply(page -> new Page(outside(page.items()), page.next(), page.readUnits()));
  }

  @Override
  public int itemLimit() {
    return table.itemLimit() - prefix.length();
  }

  @Override
  public CompletableFuture<Void> verify() {
    return scratch.send(table::verify);
  }

  /** Deletes what this check wrote, so that the scans of later ones do not pay for it. */
  @Override
  public void close() {
    scratch.empty(written());
  }

  private Key remember(Key key) {
    Key stored = inside(key);
    written.put(stored.partition(), key.partition());
    return stored;
  }

  private Key inside(Key key) {
    return new Key(inside(key.partition()), key.sort());
  }

  /** The contract's longest keys differ at their ends, so the prefix replaces their start. */
  private String inside(String partition) {
    String rest = partition;
    while (prefix.length() + rest.getBytes(UTF_8).length > LONGEST_PARTITION) {
      rest = rest.substring(rest.offsetByCodePoints(0, 1));
    }
    return prefix + rest;
  }

  private List<Item> outside(List<Item> items) {
    return items.stream().map(this::outside).toList();
  }

  private Item outside(Item item) {
    String partition =
        requireNonNull(written.get(item.key().partition()), "an item that no check wrote");
    return new Item(new Key(partition, item.key().sort()), item.version(), item.fields());
  }
}
