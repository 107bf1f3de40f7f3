package dev.escrow.internal.payload;

import static java.util.Objects.requireNonNull;

import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Chunk;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.internal.text.Redaction;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Version;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The chunks that one lock's holder answers for: those listed before it took the lock, and those
 * that it wrote.
 */
public final class Chunks {
  private static final Logger LOG = LoggerFactory.getLogger(Chunks.class);

  /** Room for a chunk's key and field names. */
  private static final int KEY_ALLOWANCE = 4096;

  private final EventLoop loop;
  private final StorageClient client;
  private final RandomSource random;
  private final Address address;
  private final long epoch;
  private final NavigableMap<Key, Version> known = new TreeMap<>();

  /** Snapshots that no head names yet, but a later one may. */
  private final Set<String> reserved = new HashSet<>();

  /** For the holder of this head. */
  public Chunks(EventLoop loop, StorageClient client, RandomSource random, Head acquired) {
    this.loop = loop;
    this.client = client.at(Priority.BACKGROUND);
    this.random = random;
    this.address = acquired.address();
    this.epoch = acquired.version().epoch();
  }

  /** Takes over chunks that the acquired head names, or that were listed before it was written. */
  public void inherit(List<Item> chunks) {
    chunks.forEach(chunk -> known.put(chunk.key(), chunk.version()));
  }

  /** Stores a snapshot. It is safe from {@link #collect} until {@link #unreserve}. */
  public CompletableFuture<Packed> store(Supplier<byte[]> value, StorageClient client) {
    return loop.work(
            () -> {
              byte[] bytes = value.get();
              return List.of(bytes, Compression.compress(bytes, null));
            })
        .thenCompose(both -> upload(both.get(0), both.get(1), client))
        .thenApply(stored -> stored.with(null, stored.bytes()));
  }

  private CompletableFuture<Snapshot> upload(byte[] bytes, byte[] frame, StorageClient client) {
    String id = random.token();
    int room = client.itemLimit() - KEY_ALLOWANCE;
    List<Item> items = new ArrayList<>();
    for (int start = 0; start < frame.length; start += room) {
      byte[] part = Arrays.copyOfRange(frame, start, Math.min(frame.length, start + room));
      items.add(Chunk.item(Chunk.key(address, id, items.size()), epoch, part));
    }
    inherit(items);
    reserved.add(id);
    // The id is random, so a rejection can only come from an earlier try of the same write.
    return Futures.forAll(items, item -> client.send(StorageCall.write(item, Condition.ABSENT)))
        .whenComplete(
            (stored, failure) -> {
              if (failure != null) {
                reserved.remove(id);
              }
            })
        .thenApply(stored -> new Snapshot(id, items.size(), frame.length, bytes));
  }

  void unreserve(Snapshot snapshot) {
    reserved.remove(snapshot.id());
  }

  /**
   * Deletes what this content does not name. It must be from the holder's latest head, which is
   * acknowledged and so shuts out every earlier one, or from a head of a later epoch.
   */
  public void collect(Content content) {
    for (Key key : List.copyOf(known.keySet())) {
      String snapshot = Chunk.snapshotOf(key).orElseThrow();
      if (!content.names(snapshot) && !reserved.contains(snapshot)) {
        delete(key, requireNonNull(known.remove(key)));
      }
    }
  }

  /** As {@link #collect}, for a holder that will write no further head. */
  public void collectAll(Content content) {
    reserved.clear();
    collect(content);
  }

  /** Whether there is nothing to collect. */
  public boolean isEmpty() {
    return known.isEmpty();
  }

  private void delete(Key key, Version version) {
    client
        .about(address.id())
        .sendInBackground(StorageCall.delete(key, version))
        .exceptionally(
            failure -> {
              LOG.debug(
                  "{}: a chunk is left for the next session to delete",
                  address,
                  Redaction.forLog(failure));
              return false;
            });
  }
}
