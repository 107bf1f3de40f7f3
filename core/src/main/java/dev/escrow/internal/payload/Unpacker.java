package dev.escrow.internal.payload;

import static java.util.Objects.requireNonNull;

import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Chunk;
import dev.escrow.internal.format.Payload;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.text.Texts;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Value;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Turns a head's payload back into bytes, fetching the chunks that a listing missed. */
public record Unpacker(EventLoop loop, Address address, StorageClient client) {
  /** A payload's bytes, with what later deltas need, and the chunks that they came from. */
  public record Unpacked(Packed packed, List<Item> chunks) {
    public byte[] bytes() {
      return packed.bytes();
    }
  }

  /**
   * Returns the payload's bytes, or empty if the head has moved on and its snapshot is gone. Fails
   * with a {@link CorruptDataException} if the head still names what is missing or damaged.
   */
  public CompletableFuture<Optional<Unpacked>> unpack(Payload payload, List<Item> listed) {
    String snapshot = payload.snapshot();
    Map<Key, Item> found = new HashMap<>();
    listed.forEach(chunk -> found.put(chunk.key(), chunk));
    List<Key> keys =
        IntStream.range(0, payload.chunks())
            .mapToObj(index -> Chunk.key(address, requireNonNull(snapshot), index))
            .toList();
    List<Key> unlisted = keys.stream().filter(key -> !found.containsKey(key)).toList();
    return Futures.forAll(
            unlisted,
            key ->
                client
                    .send(StorageCall.read(key))
                    .thenAccept(chunk -> chunk.ifPresent(item -> found.put(key, item))))
        .thenCompose(
            fetched -> {
              if (!found.keySet().containsAll(keys)) {
                return explainMissing(requireNonNull(snapshot));
              }
              List<Item> chunks = keys.stream().map(found::get).toList();
              return loop.work(() -> Optional.of(decompress(payload, chunks)));
            });
  }

  /** No chunk is deleted while a head names it, and no head names a snapshot a second time. */
  private CompletableFuture<Optional<Unpacked>> explainMissing(String snapshot) {
    return client
        .readHead(address)
        .thenApply(
            head -> {
              if (head.isPresent() && head.get().content().names(snapshot)) {
                throw new CorruptDataException(
                    address.id(), "a chunk of snapshot " + Texts.quote(snapshot) + " is missing");
              }
              return Optional.empty();
            });
  }

  private Unpacked decompress(Payload payload, List<Item> chunks) {
    Snapshot base = null;
    if (payload.snapshot() != null) {
      ByteArrayOutputStream frame = new ByteArrayOutputStream();
      chunks.forEach(chunk -> frame.writeBytes(Chunk.bytes(address, chunk)));
      byte[] bytes = Compression.decompress(address.id(), frame.toByteArray(), null);
      base = new Snapshot(payload.snapshot(), chunks.size(), frame.size(), bytes);
    }
    byte[] bytes = base == null ? null : base.bytes();
    for (Value.Bytes layer : Arrays.asList(payload.delta(), payload.patch())) {
      if (layer != null) {
        bytes = Compression.decompress(address.id(), layer.array(), bytes);
      }
    }
    return new Unpacked(new Packed(payload, base, requireNonNull(bytes)), chunks);
  }
}
