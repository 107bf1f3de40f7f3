package dev.escrow.internal.history;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.ProfileId;
import dev.escrow.ProfileView;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Checkpoint;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.HistoryStamp;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.payload.StandaloneFrame;
import dev.escrow.internal.payload.Unpacker;
import dev.escrow.internal.profile.Owners;
import dev.escrow.internal.profile.ProfileReader;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Value;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one profile's checkpoints, without its lock and without writing. */
public final class Checkpoints {
  /**
   * A value that the profile had.
   *
   * @param last the newest transaction that it includes
   */
  public record Past(
      Instant written,
      long life,
      List<String> owners,
      List<String> migrations,
      @Nullable Link last,
      Value.Bytes data) {}

  /**
   * What was found for a time.
   *
   * @param now the head's content, with its pending resolved. It is no older than any checkpoint.
   * @param past null if no value is known for that time
   * @param oldest the earliest time for which one is
   */
  public record Found(Content now, @Nullable Past past, @Nullable Instant oldest) {}

  private final EventLoop loop;
  private final StorageClient client;
  private final ProfileId profile;
  private final ProfileReader reader;

  public Checkpoints(EventLoop loop, StorageClient client, ProfileId profile) {
    this.loop = loop;
    this.client = client.about(profile);
    this.profile = profile;
    this.reader = new ProfileReader(loop, client, Address.profile(profile));
  }

  /** The newest value that was written at or before the time. The head counts as a checkpoint. */
  public CompletableFuture<Found> at(Instant time) {
    return head()
        .thenCompose(
            now -> {
              HistoryStamp stamp = now.history();
              if (stamp == null) {
                return completedFuture(new Found(now, null, null));
              }
              return stamp.written().isAfter(time) ? fromCopies(time) : fromHead(time);
            });
  }

  /** The value as the game's class, with the migrations that it lacks. */
  public <T> CompletableFuture<Optional<ProfileView<T>>> viewAt(
      Instant time, Schema<T> schema, Callbacks callbacks) {
    return at(time)
        .thenCompose(
            found ->
                callbacks.runOnWorker(
                    () -> Optional.ofNullable(found.past()).map(past -> viewOf(past, schema))));
  }

  /** Empty if it holds no data, or lacks a part because it is being written or removed. */
  public CompletableFuture<Optional<Past>> read(Checkpoint checkpoint) {
    return frameOf(checkpoint)
        .thenCompose(frame -> loop.work(() -> frame.map(it -> unpack(checkpoint, it))));
  }

  private <T> ProfileView<T> viewOf(Past past, Schema<T> schema) {
    T value = schema.open(profile, past.data().array(), past.migrations()).get();
    return new ProfileView<>(profile, value, Owners.asSet(past.owners()), Optional.empty());
  }

  private CompletableFuture<List<Checkpoint>> list() {
    return client
        .send(StorageCall.list(Checkpoint.partitionOf(profile), Checkpoint.PREFIX))
        .thenApply(items -> items.stream().map(it -> Checkpoint.parse(profile, it)).toList());
  }

  /** The head alone is read, so that a profile whose data is damaged still has a past. */
  private CompletableFuture<Content> head() {
    return client
        .readHead(Address.profile(profile))
        .thenCompose(
            head ->
                head.isEmpty()
                    ? completedFuture(Content.EMPTY)
                    : reader.resolve(head.get()).thenApply(Head::content));
  }

  /** The head is read again after the listing, so that its links reach every listed checkpoint. */
  private CompletableFuture<Found> fromCopies(Instant time) {
    return list().thenCompose(listed -> head().thenCompose(now -> choose(listed, now, time)));
  }

  private CompletableFuture<Found> choose(List<Checkpoint> listed, Content now, Instant time) {
    HistoryStamp stamp = now.history();
    if (stamp == null) {
      return completedFuture(new Found(now, null, null));
    }
    List<Checkpoint> own =
        listed.stream().filter(it -> it.era() == stamp.era()).sorted(Checkpoint.ORDER).toList();
    Instant oldest = own.isEmpty() ? stamp.written() : own.get(0).written();
    return newestWhole(own.stream().filter(it -> !it.written().isAfter(time)).toList())
        .thenApply(past -> new Found(now, past.orElse(null), oldest));
  }

  /** If the profile has been written meanwhile, the search goes on among the checkpoints. */
  private CompletableFuture<Found> fromHead(Instant time) {
    return reader
        .read()
        .thenCompose(
            durable -> {
              Content now = durable.map(it -> it.head().content()).orElse(Content.EMPTY);
              HistoryStamp stamp = now.history();
              if (stamp != null && stamp.written().isAfter(time)) {
                return fromCopies(time);
              }
              Unpacker.Unpacked data = durable.map(ProfileReader.Durable::data).orElse(null);
              Past past =
                  stamp == null || data == null
                      ? null
                      : new Past(
                          stamp.written(),
                          stamp.life(),
                          now.owners(),
                          now.migrations(),
                          now.last(),
                          new Value.Bytes(data.bytes()));
              return completedFuture(new Found(now, past, null));
            });
  }

  private CompletableFuture<Optional<Past>> newestWhole(List<Checkpoint> oldestFirst) {
    int newest = oldestFirst.size() - 1;
    if (newest < 0 || !oldestFirst.get(newest).holdsData()) {
      return completedFuture(Optional.empty());
    }
    return read(oldestFirst.get(newest))
        .thenCompose(
            past ->
                past.isPresent()
                    ? completedFuture(past)
                    : newestWhole(oldestFirst.subList(0, newest)));
  }

  private CompletableFuture<Optional<byte[]>> frameOf(Checkpoint checkpoint) {
    Value.Bytes inline = checkpoint.inline();
    if (inline == null) {
      return completedFuture(Optional.empty());
    }
    Map<Integer, byte[]> parts = new TreeMap<>();
    return Futures.forAll(
            IntStream.range(0, checkpoint.parts()).boxed().toList(),
            index ->
                client
                    .send(StorageCall.read(checkpoint.partKey(index)))
                    .thenAccept(
                        part -> part.ifPresent(it -> parts.put(index, checkpoint.bytesOf(it)))))
        .thenApply(
            read -> {
              ByteArrayOutputStream frame = new ByteArrayOutputStream();
              frame.writeBytes(inline.array());
              parts.values().forEach(frame::writeBytes);
              return parts.size() == checkpoint.parts()
                  ? Optional.of(frame.toByteArray())
                  : Optional.empty();
            });
  }

  private Past unpack(Checkpoint checkpoint, byte[] frame) {
    return new Past(
        checkpoint.written(),
        checkpoint.life(),
        checkpoint.owners(),
        checkpoint.migrations(),
        checkpoint.last(),
        new Value.Bytes(StandaloneFrame.unpack(profile, frame)));
  }
}
