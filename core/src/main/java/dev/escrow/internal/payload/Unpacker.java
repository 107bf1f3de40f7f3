package dev.escrow.internal.payload;

import static java.util.Objects.requireNonNull;

import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.compression.Compression;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Chunk;
import dev.escrow.internal.format.Payload;
import dev.escrow.internal.payload.LayerStack.Layer;
import dev.escrow.internal.payload.LayerStack.Snapshot;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.text.Texts;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Turns a head's payload back into bytes, fetching the chunks that a listing missed. */
public final class Unpacker {
  /** A payload's bytes, with what later deltas need, and the chunks that they came from. */
  public static final class Unpacked {
    private final Packed packed;
    private final byte[] bytes;
    private final List<Item> chunks;

    private Unpacked(Packed packed, byte[] bytes, List<Item> chunks) {
      this.bytes = bytes;
      this.packed = packed;
      this.chunks = chunks;
    }

    public byte[] bytes() {
      return bytes;
    }

    public Packed packed() {
      return packed;
    }

    public List<Item> chunks() {
      return chunks;
    }
  }

  /** Each read costs a unit or more, so beyond a few chunks a listing may be cheaper. */
  private static final int FEW = 4;

  private final EventLoop loop;
  private final Address address;
  private final StorageClient client;

  public Unpacker(EventLoop loop, Address address, StorageClient client) {
    this.loop = loop;
    this.address = address;
    this.client = client;
  }

  /**
   * Returns the payload's bytes, or empty if the head has moved on and a chunk is gone. Fails with
   * a {@link CorruptDataException} if the head still names what is missing or damaged.
   */
  public CompletableFuture<Optional<Unpacked>> unpack(Payload payload, List<Item> listed) {
    Map<Key, Item> found = new HashMap<>();
    listed.forEach(chunk -> found.put(chunk.key(), chunk));
    List<Key> keys = payload.chunkKeys(address);
    return fetch(keys, found)
        .thenCompose(
            fetched -> {
              List<Key> missing = keys.stream().filter(key -> !found.containsKey(key)).toList();
              if (!missing.isEmpty()) {
                return explain(missing);
              }
              List<Item> chunks = keys.stream().map(found::get).toList();
              return loop.work(() -> Optional.of(decompress(payload, chunks)));
            });
  }

  private CompletableFuture<Void> fetch(List<Key> keys, Map<Key, Item> found) {
    List<Key> unlisted = keys.stream().filter(key -> !found.containsKey(key)).toList();
    long listingUnits = found.values().stream().mapToLong(Item::size).sum() / Seal.READ_UNIT;
    if (unlisted.size() > FEW + listingUnits) {
      return client
          .send(StorageCall.list(address.partition(), Chunk.PREFIX))
          .thenAccept(chunks -> chunks.forEach(chunk -> found.put(chunk.key(), chunk)));
    }
    return Futures.forAll(
        unlisted,
        key ->
            client
                .send(StorageCall.read(key))
                .thenAccept(chunk -> chunk.ifPresent(item -> found.put(key, item))));
  }

  /** No chunk is deleted while a head names it, and no head names one that an earlier dropped. */
  private CompletableFuture<Optional<Unpacked>> explain(List<Key> missing) {
    return client
        .readHead(address)
        .thenApply(
            head -> {
              for (Key key : missing) {
                if (head.isPresent() && head.get().content().names(key)) {
                  throw new CorruptDataException(
                      address.id(), "its chunk " + Texts.quote(key.sort()) + " is missing");
                }
              }
              return Optional.empty();
            });
  }

  private Unpacked decompress(Payload payload, List<Item> chunks) {
    LayerStack base = payload.snapshot() == null ? null : stackOf(payload, chunks.iterator());
    byte[] bytes = Packed.unpack(address.id(), payload, base);
    return new Unpacked(new Packed(payload, base, bytes, payload.patchSize()), bytes, chunks);
  }

  private LayerStack stackOf(Payload payload, Iterator<Item> chunks) {
    ByteArrayOutputStream frame = new ByteArrayOutputStream();
    for (int index = 0; index < payload.chunks(); index++) {
      frame.writeBytes(Chunk.bytes(address, chunks.next()));
    }
    byte[] bytes = Compression.decompress(address.id(), frame.toByteArray(), null);
    Snapshot snapshot =
        new Snapshot(
            requireNonNull(payload.snapshot()), payload.chunks(), frame.size(), bytes.length);
    EditReader reader = new EditReader(address.id(), bytes);
    List<Layer> layers = new ArrayList<>();
    for (Payload.Run run : payload.layers()) {
      for (int index = 0; index < run.count(); index++) {
        byte[] stored = Chunk.bytes(address, chunks.next());
        layers.add(new Layer(run.id(), index, stored.length, reader.read(stored)));
      }
    }
    return new LayerStack(snapshot, layers, reader.result());
  }
}
