package dev.escrow.internal.profile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.escrow.ProfileId;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Checkpoint;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.HistoryStamp;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.format.Retention;
import dev.escrow.internal.payload.StandaloneFrame;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Copies one holder's durable value before a write supersedes it, and keeps the head's stamp.
 *
 * <p>Invariant: a checkpoint holds exactly the transactions up to its link, and its time is no
 * earlier than its value's write. It is stored before the head that says so.
 */
final class Checkpointer {
  /** This much of a frame fits in the write unit that its checkpoint costs anyway. */
  private static final int INLINE_BYTES = 640;

  /** Room for a part's key and field names. */
  private static final int KEY_ALLOWANCE = 4096;

  /**
   * What a write is about to supersede.
   *
   * @param bytes called on a worker; null if the profile stands deleted
   */
  record Superseded(
      @Nullable Supplier<byte[]> bytes,
      List<String> migrations,
      List<String> owners,
      @Nullable Link last) {}

  private final EventLoop loop;
  private final RandomSource random;
  private final ProfileId profile;
  private final Version version;
  private @Nullable HistoryStamp stamp;
  private volatile boolean requested;

  /** The data as it is stored, while the opened value has had migrations that it has not. */
  private @Nullable Superseded unmigrated;

  /** With no retention of its own, a store follows the head's. */
  Checkpointer(EventLoop loop, RandomSource random, Head acquired, @Nullable Retention retention) {
    this.loop = loop;
    this.random = random;
    this.profile = acquired.address().id();
    this.version = new Version(acquired.version().epoch(), 0);
    HistoryStamp found = acquired.content().history();
    if (retention == null) {
      stamp = found;
    } else if (!retention.keep().isZero()) {
      stamp =
          found != null
              ? found.with(retention)
              : HistoryStamp.first(random.epoch(), loop.scheduler().now(), retention);
    }
  }

  /** What the next head carries; null if the profile keeps no history. */
  @Nullable HistoryStamp stamp() {
    return stamp;
  }

  /** Makes the next change take a checkpoint, however young the last one is. Any thread. */
  void request() {
    requested = true;
  }

  /** Takes note of stored data that was migrated when it was opened. */
  void migrated(Superseded stored) {
    unmigrated = stamp == null ? null : stored;
  }

  /** Goes before a write that changes a profile's data or prepares to. */
  CompletableFuture<Void> beforeChange(Superseded durable, StorageClient client) {
    if (stamp == null) {
      return Futures.done();
    }
    boolean due = requested || unmigrated != null || stamp.isCopyDue(loop.scheduler().now());
    return (due ? copy(requireNonNullElse(unmigrated, durable), client) : Futures.done())
        .thenRun(this::markWritten);
  }

  /** Goes before a write over a head that has no data, or none that could be read. */
  CompletableFuture<Void> beforeFirstData(Content found, StorageClient client) {
    if (stamp == null) {
      return Futures.done();
    }
    boolean deleted = found.tombstone() != null && stamp.isSameLife(found.history());
    Superseded nothing = new Superseded(null, List.of(), found.owners(), found.last());
    return (deleted
            ? copy(nothing, client).thenRun(() -> stamp = requireNonNull(stamp).nextLife())
            : Futures.done())
        .thenRun(this::markWritten);
  }

  private void markWritten() {
    stamp = requireNonNull(stamp).writtenAt(loop.scheduler().now());
  }

  /** The id is random, so a rejection can only come from an earlier try of the same write. */
  private CompletableFuture<Void> copy(Superseded value, StorageClient client) {
    Supplier<byte[]> bytes = value.bytes();
    return loop.work(() -> bytes == null ? new byte[0] : StandaloneFrame.pack(bytes.get()))
        .thenCompose(
            frame ->
                Futures.forAll(
                    itemsOf(value, frame, client.itemLimit() - KEY_ALLOWANCE),
                    item -> client.send(StorageCall.write(item, Condition.ABSENT))))
        .thenRun(
            () -> {
              // No replay may cross an import or a restore by hand, so its result is copied too.
              stamp =
                  requireNonNull(stamp)
                      .copiedAt(requested ? Instant.EPOCH : loop.scheduler().now());
              requested = false;
              unmigrated = null;
            });
  }

  private List<Item> itemsOf(Superseded value, byte[] frame, int room) {
    HistoryStamp at = requireNonNull(stamp);
    Instant now = loop.scheduler().now();
    int inline = Math.min(frame.length, INLINE_BYTES);
    Checkpoint checkpoint =
        new Checkpoint(
            profile,
            random.token(),
            at.era(),
            at.life(),
            at.written(),
            now,
            now.plus(at.retention().keep()),
            value.owners(),
            value.migrations(),
            value.last(),
            inline == 0 ? null : new Value.Bytes(Arrays.copyOf(frame, inline)),
            (frame.length - inline + room - 1) / room);
    List<Item> items = new ArrayList<>();
    for (int index = 0; index < checkpoint.parts(); index++) {
      int start = inline + index * room;
      byte[] bytes = Arrays.copyOfRange(frame, start, Math.min(frame.length, start + room));
      items.add(checkpoint.part(index, bytes, version));
    }
    items.add(checkpoint.toItem(version));
    return items;
  }
}
