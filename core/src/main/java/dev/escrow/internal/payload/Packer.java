package dev.escrow.internal.payload;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.text.Redaction;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns one holder's values into payloads, and seals their delta when that pays. A session seals in
 * the background. Any other holder may write only once, so it seals before it writes. Loop only,
 * and one operation at a time.
 *
 * <p>Invariant: a payload's chunks are all stored before the payload is handed out, and the base
 * for later deltas is always a stack that the latest head names or that the next one will.
 */
public final class Packer {
  private static final Logger LOG = LoggerFactory.getLogger(Packer.class);

  /** A profile's first data goes straight to a snapshot if it is larger than this. */
  private static final int LARGEST_FIRST_DELTA = 4 * SealPolicy.UNIT;

  /**
   * A seal sets out beside a write, so a write that follows at once finds it nearly stored. That
   * one waits this long for it, which is less than a round trip.
   */
  private static final Duration SEAL_GRACE = Duration.ofMillis(2);

  /** A seal of a value that is being stored in the background, and the stack that it builds on. */
  private record Upcoming(
      @Nullable Checked<?> value,
      @Nullable LayerStack on,
      CompletableFuture<Chunks.Added> stored) {}

  private final EventLoop loop;
  private final StorageClient client;
  private final Address address;
  private final Chunks chunks;
  private final SealPolicy policy;
  private final boolean session;

  /** The profile's data as last packed. Its stack is the base. */
  private @Nullable Packed current;

  /** The value that {@link #current} holds, if one is known to encode to those bytes. */
  private @Nullable Checked<?> currentValue;

  private boolean packedHere;

  private @Nullable LayerStack base;
  private @Nullable Upcoming upcoming;

  /** Whether a write has waited for {@link #upcoming}. */
  private boolean awaited;

  /** For the holder of this head. */
  public Packer(EventLoop loop, StorageClient client, Head acquired, Chunks chunks) {
    this.loop = loop;
    this.client = client;
    this.address = acquired.address();
    this.chunks = chunks;
    this.policy = new SealPolicy(acquired.content(), acquired.toItem().size());
    this.session =
        acquired.lock() != null && acquired.lock().isSession() && acquired.borrower() == null;
  }

  /** Starts from stored data; {@code value} is null if it no longer encodes to those bytes. */
  public void startFrom(Packed stored, @Nullable Checked<?> value) {
    base = stored.base();
    current = stored;
    currentValue = value;
  }

  /**
   * A value's encoding, from the data if that was packed from it, which is far quicker than to
   * encode it again. Loaded data may lack what the template gave it. For a worker that the loop
   * waits for.
   */
  public byte[] bytesOf(Checked<?> value) {
    return value == currentValue && packedHere ? requireNonNull(current).bytes() : value.bytes();
  }

  /**
   * Packs the value that the next head holds as its data, on a newer stack if one is ready. It is
   * not the base of later deltas until {@link #makeCurrent}.
   */
  public CompletableFuture<Packed> packData(Checked<?> value, StorageClient client) {
    Upcoming started = upcoming;
    if (started == null || started.stored.isDone() || awaited) {
      return pack(value, !session, client);
    }
    awaited = true;
    return loop.awaitAtMost(SEAL_GRACE, started.stored)
        .thenCompose(ready -> pack(value, !session, client));
  }

  /** As {@link #packData}, for a head that unlocks. A seal that is due cannot be left for later. */
  public CompletableFuture<Packed> packLast(Checked<?> value, StorageClient client) {
    return idle().thenCompose(ready -> pack(value, true, client));
  }

  /** Packs a draft as a patch on the result of {@link #packData}, or else seals it. */
  public CompletableFuture<Packed> packDraft(Packed data, Checked<?> draft, StorageClient client) {
    return loop.work(() -> data.patchedTo(draft.bytes()))
        .thenCompose(
            patched ->
                patched.isPresent()
                    ? completedFuture(patched.get())
                    : sealNow(data.base(), draft::bytes, client));
  }

  private CompletableFuture<Packed> pack(Checked<?> value, boolean seals, StorageClient client) {
    adoptUpcoming();
    Packed previous = current;
    LayerStack on = base;
    CompletableFuture<Optional<Packed>> inHead;
    if (previous == null || value != currentValue) {
      inHead = loop.work(() -> Packed.against(on, value.bytes(), previous));
    } else if (previous.payload().patch() != null || previous.base() != on) {
      // A committed draft is packed again without its patch, so that patches never pile up.
      inHead = loop.work(() -> previous.repacked(on));
    } else {
      inHead = completedFuture(Optional.of(previous.unchanged()));
    }
    return inHead.thenCompose(
        packed -> {
          if (packed.isEmpty()) {
            return sealNow(on, value::bytes, client);
          }
          Packed data = packed.get();
          return (seals && policy.isDueNow(data))
                  || (previous == null && data.payload().deltaSize() > LARGEST_FIRST_DELTA)
              ? sealNow(data.base(), data::bytes, client)
              : completedFuture(data);
        });
  }

  /** Makes a packed value the profile's data. The latest head must name it, or the next will. */
  public Packed makeCurrent(Checked<?> value, Packed packed) {
    if (value != currentValue) {
      policy.changed(packed);
      packedHere = true;
    }
    startFrom(packed, value);
    return packed;
  }

  /** Whether any value has been made the profile's data. */
  public boolean hasData() {
    return current != null;
  }

  /** The encoded size of the profile's data. */
  public int currentSize() {
    return requireNonNull(current).size();
  }

  /** Takes note of a head write. */
  public void wrote(Content content, int size) {
    policy.wrote(content, size);
  }

  /** Starts to seal a session's data in the background if that is due, for a later write. */
  public void sealIfDue() {
    Packed data = current;
    if (session
        && upcoming == null
        && data != null
        && data.base() == base
        && policy.isDueNext(data)) {
      StorageClient about = client.about(address.id());
      awaited = false;
      upcoming =
          new Upcoming(currentValue, base, loop.track(chunks.seal(base, data::bytes, about)));
    }
  }

  /** Completes when nothing is being stored in the background. */
  public CompletableFuture<Void> idle() {
    return upcoming == null ? Futures.done() : Futures.ended(upcoming.stored);
  }

  private void adoptUpcoming() {
    Upcoming started = upcoming;
    if (started == null || !started.stored.isDone()) {
      return;
    }
    upcoming = null;
    started.stored.whenComplete(
        (added, failure) -> {
          if (failure != null) {
            LOG.warn(
                "{}: a layer was not stored, and will be tried again",
                address,
                Redaction.forLog(failure));
            return;
          }
          Packed top = taken(added);
          // If the data has moved to another stack, the chunks beneath this layer may be gone.
          if (started.on == base) {
            base = added.stack();
            current = started.value != null && started.value == currentValue ? top : current;
          }
        });
  }

  private CompletableFuture<Packed> sealNow(
      @Nullable LayerStack on, Supplier<byte[]> bytes, StorageClient client) {
    return chunks.seal(on, bytes, client).thenApply(this::taken);
  }

  /** From here on the next acknowledged head either names the new chunks or frees them. */
  private Packed taken(Chunks.Added added) {
    chunks.unreserve(added);
    return Packed.topOf(added.stack());
  }
}
