package dev.escrow.internal.profile;

import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileId;
import dev.escrow.error.BusyException;
import dev.escrow.error.EscrowException;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.runtime.AsyncMutex;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.text.Redaction;
import java.util.ArrayDeque;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A profile's value in memory, and the order of the changes to it. Thread-safe.
 *
 * <p>A transaction places a hold when the game starts it. An update runs at once unless there is a
 * hold. Otherwise it runs when the holds before it have ended, or when whoever is at the front of
 * the profile's queue needs it. Update functions run under this object's monitor, so the loop calls
 * a synchronized method only while no update can be running.
 */
public final class LiveValue<T> {
  private static final Logger LOG = LoggerFactory.getLogger(LiveValue.class);

  private record Deferred<T>(long position, UnaryOperator<T> change, CompletableFuture<T> result) {}

  private record Applied<T>(Checked<T> value, T result) {}

  private final ProfileId id;
  private final ProfileType<T> type;
  private final Callbacks callbacks;
  private final Runnable onChanged;
  private final AtomicLong positions = new AtomicLong();
  private final NavigableSet<Long> holds = new TreeSet<>();
  private final Queue<Deferred<T>> deferred = new ArrayDeque<>(0);
  private final AtomicInteger unanswered = new AtomicInteger();
  private long runningHold;
  private volatile Checked<T> value;
  private volatile boolean held;
  private volatile @Nullable Supplier<EscrowException> refusal;

  LiveValue(ProfileId id, ProfileType<T> type, Callbacks callbacks, Runnable onChanged) {
    this.id = id;
    this.type = type;
    this.value = type.schema().template();
    this.callbacks = callbacks;
    this.onChanged = onChanged;
  }

  public Checked<T> value() {
    return value;
  }

  /** A number above that of every update so far. */
  public long position() {
    return positions.incrementAndGet();
  }

  /** Applies a change now, or after the transactions that have been started. */
  public synchronized CompletableFuture<T> update(UnaryOperator<T> change) {
    Deferred<T> update = new Deferred<>(position(), change, new CompletableFuture<>());
    unanswered.incrementAndGet();
    EscrowException closed = refusal();
    if (closed != null) {
      refuse(update, closed);
    } else if (holds.isEmpty()) {
      apply(update);
    } else if (deferred.size() == AsyncMutex.CAPACITY) {
      refuse(update, new BusyException(id, AsyncMutex.CAPACITY + " updates are already waiting"));
    } else {
      deferred.add(update);
    }
    return update.result;
  }

  /** Takes the value that a lock found, while no update can be running. */
  void startFrom(Checked<T> stored) {
    value = stored;
  }

  boolean isHeld() {
    return held;
  }

  /** Whether an update is waiting or running. */
  boolean hasUnanswered() {
    return unanswered.get() > 0;
  }

  /** Refuses new updates for good. Those that are running or waiting still apply. */
  void close(Supplier<EscrowException> reason) {
    refusal = reason;
  }

  boolean isClosed() {
    return refusal != null;
  }

  @Nullable EscrowException refusal() {
    Supplier<EscrowException> closed = refusal;
    return closed == null ? null : closed.get();
  }

  /** Makes later updates wait, and returns the hold's position. */
  synchronized long hold() {
    long position = position();
    holds.add(position);
    held = true;
    return position;
  }

  /**
   * Runs the updates before the position. The caller must be at the front of the profile's queue.
   */
  synchronized Checked<T> catchUp(long position) {
    while (!deferred.isEmpty() && deferred.peek().position < position) {
      apply(deferred.remove());
    }
    return value;
  }

  /** As {@link #catchUp}; from then until the hold ends, no update runs. */
  synchronized Checked<T> begin(long hold) {
    if (!holds.contains(hold)) {
      throw new CancellationException(); // The transaction gave up before it got a worker.
    }
    runningHold = hold;
    return catchUp(hold);
  }

  /**
   * Places a hold and begins it, for work that no game thread started. Updates that are waiting
   * stay behind the transactions that they wait for.
   *
   * @param givenUp whether the work has ended meanwhile, so that nothing would end the hold
   */
  synchronized Checked<T> pause(long position, BooleanSupplier givenUp) {
    if (givenUp.getAsBoolean()) {
      throw new CancellationException();
    }
    holds.add(position);
    held = true;
    runningHold = position;
    return value;
  }

  /** Ends a hold, with its transaction's result if it has one, and runs what waited for it. */
  synchronized Checked<T> end(long hold, @Nullable Checked<T> committed) {
    holds.remove(hold);
    held = !holds.isEmpty();
    if (committed != null) {
      set(committed);
    }
    if (runningHold == hold) {
      runningHold = 0;
    }
    if (runningHold == 0) {
      catchUp(holds.isEmpty() ? Long.MAX_VALUE : holds.first());
    }
    return value;
  }

  /** As {@link #end}, unless updates are waiting. */
  synchronized boolean tryEnd(long hold, @Nullable Checked<T> committed) {
    if (!deferred.isEmpty()) {
      return false;
    }
    end(hold, committed);
    return true;
  }

  synchronized void refuseDeferred(EscrowException reason) {
    while (!deferred.isEmpty()) {
      refuse(deferred.remove(), reason);
    }
  }

  private void apply(Deferred<T> update) {
    T result;
    try {
      Checked<T> before = value;
      Applied<T> applied = callbacks.runFunction(() -> run(update.change, before));
      result = applied.result;
      set(applied.value);
    } catch (Throwable failure) {
      refuse(update, failure);
      return;
    }
    unanswered.decrementAndGet();
    update.result.complete(result);
  }

  private Applied<T> run(UnaryOperator<T> change, Checked<T> before) {
    T given = before.get();
    T changed = requireNonNull(change.apply(given), "an update returned null");
    Checked<T> after = type.accept(id, before, changed);
    // A copy that was changed in place is the caller's own, and has just been found equal to the
    // new value, so it can be the answer.
    return new Applied<>(after, changed == given ? changed : after.get());
  }

  private void set(Checked<T> next) {
    if (next != value) {
      value = next;
      onChanged.run();
    }
  }

  /** Logged too, because games often drop the future of an update. */
  private void refuse(Deferred<T> update, Throwable cause) {
    if (cause instanceof EscrowException) {
      LOG.warn("An update was refused: {}", cause.getMessage());
    } else {
      LOG.error("{}: an update function threw", id, Redaction.forLog(cause));
    }
    unanswered.decrementAndGet();
    update.result.completeExceptionally(cause);
  }
}
