package dev.escrow.internal.payload;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Chunk;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Payload;
import dev.escrow.internal.payload.LayerStack.Layer;
import dev.escrow.internal.payload.LayerStack.Snapshot;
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
import org.jspecify.annotations.Nullable;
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

  /** A stack, and those of its chunks that are new. */
  record Added(LayerStack stack, List<Key> keys) {}

  private final EventLoop loop;
  private final StorageClient client;
  private final RandomSource random;
  private final Address address;
  private final long epoch;
  private final NavigableMap<Key, Version> known = new TreeMap<>();

  /** Chunks that no head names yet, but a later one may. */
  private final Set<Key> reserved = new HashSet<>();

  /** The last run that this holder has tried to write, with every layer that it has tried. */
  private Payload.@Nullable Run written;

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

  /** A payload that owes nothing to an earlier one, with its chunks stored if it needs any. */
  public CompletableFuture<Payload> storeWhole(byte[] bytes, StorageClient client) {
    return loop.work(() -> Packed.inline(bytes))
        .thenCompose(
            inline ->
                inline.isPresent()
                    ? completedFuture(inline.get())
                    : seal(null, () -> bytes, client).thenApply(it -> it.stack().under(null)));
  }

  /**
   * Stores a stack that gives this value, reusing what it can of the one beneath. The new chunks
   * are safe from {@link #collect} until {@link #unreserve}.
   */
  CompletableFuture<Added> seal(
      @Nullable LayerStack beneath, Supplier<byte[]> value, StorageClient client) {
    int room = client.itemLimit() - KEY_ALLOWANCE;
    boolean extendsRun = beneath != null && mayExtend(beneath.runs());
    return loop.work(() -> Seal.of(beneath, value.get(), room, extendsRun))
        .thenCompose(
            seal ->
                seal.edit() == null
                    ? storeSnapshot(seal, room, client)
                    : storeLayer(seal, requireNonNull(beneath), client));
  }

  private CompletableFuture<Added> storeSnapshot(Seal seal, int room, StorageClient client) {
    String id = random.token();
    byte[] frame = seal.stored();
    List<Item> items = new ArrayList<>();
    for (int start = 0; start < frame.length; start += room) {
      byte[] part = Arrays.copyOfRange(frame, start, Math.min(frame.length, start + room));
      items.add(Chunk.item(Chunk.key(address, id, items.size()), epoch, part));
    }
    Snapshot snapshot = new Snapshot(id, items.size(), frame.length, seal.bytes().length);
    return upload(new LayerStack(snapshot, List.of(), seal.bytes()), items, client);
  }

  private CompletableFuture<Added> storeLayer(Seal seal, LayerStack beneath, StorageClient client) {
    Payload.Run run =
        mayExtend(LayerStack.runsOf(seal.kept()))
            ? requireNonNull(written)
            : new Payload.Run(random.token().substring(0, Payload.Run.ID_LENGTH), 0);
    written = new Payload.Run(run.id(), run.count() + 1);
    List<Layer> layers = new ArrayList<>(seal.kept());
    layers.add(new Layer(run.id(), run.count(), seal.stored().length, requireNonNull(seal.edit())));
    Item item = Chunk.item(Chunk.key(address, run.id(), run.count()), epoch, seal.stored());
    return upload(new LayerStack(beneath.snapshot(), layers, seal.bytes()), List.of(item), client);
  }

  /**
   * A key is never used for two contents. So only its writer extends a run, and only if it has
   * tried no layer beyond the stack's, not even one whose write failed or whose draft aborted.
   */
  private boolean mayExtend(List<Payload.Run> runs) {
    return !runs.isEmpty() && runs.get(runs.size() - 1).equals(written);
  }

  private CompletableFuture<Added> upload(
      LayerStack stack, List<Item> items, StorageClient client) {
    Added added = new Added(stack, items.stream().map(Item::key).toList());
    inherit(items);
    reserved.addAll(added.keys());
    // The key is new, so a rejection can only come from an earlier try of the same write.
    return Futures.forAll(items, item -> client.send(StorageCall.write(item, Condition.ABSENT)))
        .whenComplete(
            (stored, failure) -> {
              if (failure != null) {
                unreserve(added);
              }
            })
        .thenApply(stored -> added);
  }

  void unreserve(Added added) {
    added.keys().forEach(reserved::remove);
  }

  /**
   * Deletes what this content does not name. It must be from the holder's latest head, which is
   * acknowledged and so shuts out every earlier one, or from a head of a later epoch.
   */
  public void collect(Content content) {
    Set<Key> needed = new HashSet<>(reserved);
    content.payloads().forEach(payload -> needed.addAll(payload.chunkKeys(address)));
    for (Key key : List.copyOf(known.keySet())) {
      if (!needed.contains(key)) {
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
