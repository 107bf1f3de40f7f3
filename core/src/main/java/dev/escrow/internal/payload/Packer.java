package dev.escrow.internal.payload;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.DeltaCost;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.text.Redaction;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns one holder's values into payloads, and replaces their snapshot when that pays. Loop only,
 * and one operation at a time.
 *
 * <p>Invariant: a payload's snapshot is fully stored before the payload is handed out, and the base
 * for later deltas is always a snapshot that the latest head names or that is still reserved.
 */
public final class Packer {
  private static final Logger LOG = LoggerFactory.getLogger(Packer.class);

  /** A value with its payload. */
  private record Entry(Checked<?> value, Packed packed) {}

  private final EventLoop loop;
  private final StorageClient client;
  private final Address address;
  private final Chunks chunks;

  /** The profile's data as last packed, whose snapshot is the base. */
  private @Nullable Entry current;

  private @Nullable Snapshot base;
  private @Nullable CompletableFuture<Entry> upcoming;
  private DeltaCost deltaCost;
  private int headSize;

  /** What a new snapshot would take out of the head. A patch would stay. */
  private int deltaSize;

  /** For the holder of this head. */
  public Packer(EventLoop loop, StorageClient client, Head acquired, Chunks chunks) {
    this.loop = loop;
    this.client = client;
    this.address = acquired.address();
    this.chunks = chunks;
    this.deltaCost = acquired.content().deltaCost();
    wrote(acquired.content(), acquired.toItem().size());
  }

  /** Starts from stored data; {@code value} is null if it no longer encodes to those bytes. */
  public void startFrom(Packed stored, @Nullable Checked<?> value) {
    base = stored.base();
    current = value == null ? null : new Entry(value, stored);
  }

  /**
   * Packs the value that the next head holds as its data, against a newer snapshot if one is ready.
   * It is not the base of later deltas until {@link #makeCurrent}.
   */
  public CompletableFuture<Packed> packData(Checked<?> value, StorageClient client) {
    adoptUpcoming();
    Entry known = current;
    Packed same = known != null && known.value == value ? known.packed : null;
    if (same != null && same.payload().patch() == null) {
      return completedFuture(same);
    }
    // A committed draft is packed again without its patch, so that patches never pile up.
    Snapshot against = base;
    return packOrSnapshot(
        value, () -> Packed.against(against, same != null ? same.bytes() : value.bytes()), client);
  }

  /** Packs a draft as a patch on the result of {@link #packData}, or as a new snapshot. */
  public CompletableFuture<Packed> packDraft(Packed data, Checked<?> draft, StorageClient client) {
    return packOrSnapshot(draft, () -> data.patchedTo(draft.bytes()), client);
  }

  private CompletableFuture<Packed> packOrSnapshot(
      Checked<?> value, Supplier<Optional<Packed>> inHead, StorageClient client) {
    return loop.work(inHead)
        .thenCompose(
            packed ->
                packed.isPresent() ? completedFuture(packed.get()) : snapshotNow(value, client));
  }

  /**
   * As {@link #packData}, for a head that unlocks. No later write could adopt a snapshot, so one
   * that is due is taken now.
   */
  public CompletableFuture<Packed> packLast(Checked<?> value, StorageClient client) {
    return idle()
        .thenCompose(ready -> packData(value, client))
        .thenCompose(
            packed -> isDue(packed) ? snapshotNow(value, client) : completedFuture(packed));
  }

  /** Makes a packed value the profile's data. The latest head must name it, or the next will. */
  public Packed makeCurrent(Checked<?> value, Packed packed) {
    deltaCost = deltaCostOf(packed);
    base = packed.base();
    current = new Entry(value, packed);
    return packed;
  }

  /** The wear to store with a head whose data is this. */
  public DeltaCost deltaCostOf(Packed data) {
    return data.base() == base ? deltaCost : DeltaCost.NONE;
  }

  /** The encoded size of the profile's data. */
  public int currentSize() {
    return requireNonNull(current).packed.size();
  }

  /** Counts a head write. */
  public void wrote(Content content, int size) {
    headSize = size;
    deltaSize = content.data() == null ? 0 : content.data().deltaSize();
    deltaCost = deltaCost.plus(SnapshotPolicy.excess(headSize, deltaSize));
  }

  /** Starts storing a snapshot of the data in the background if one is due, for a later write. */
  public void snapshotIfDue() {
    Entry data = current;
    if (upcoming == null && data != null && isDue(data.packed)) {
      upcoming = loop.track(snapshot(data.value, client.about(address.id())));
    }
  }

  /** Completes when no snapshot is being stored in the background. */
  public CompletableFuture<Void> idle() {
    return upcoming == null ? Futures.done() : Futures.ended(upcoming);
  }

  private boolean isDue(Packed data) {
    return SnapshotPolicy.isDue(data, deltaCostOf(data), headSize, deltaSize);
  }

  private void adoptUpcoming() {
    CompletableFuture<Entry> started = upcoming;
    if (started == null || !started.isDone()) {
      return;
    }
    upcoming = null;
    started.whenComplete(
        (fresh, failure) -> {
          if (failure == null) {
            makeCurrent(fresh.value, taken(fresh.packed));
          } else {
            LOG.warn(
                "{}: a snapshot failed, and will be tried again",
                address,
                Redaction.forLog(failure));
          }
        });
  }

  private CompletableFuture<Packed> snapshotNow(Checked<?> value, StorageClient client) {
    return snapshot(value, client).thenApply(fresh -> taken(fresh.packed));
  }

  private CompletableFuture<Entry> snapshot(Checked<?> value, StorageClient client) {
    return chunks.store(value::bytes, client).thenApply(packed -> new Entry(value, packed));
  }

  /** From here on the next acknowledged head either names the snapshot or frees it. */
  private Packed taken(Packed packed) {
    chunks.unreserve(requireNonNull(packed.base()));
    return packed;
  }
}
