package dev.escrow.internal.session;

import static java.util.Objects.requireNonNull;

import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.error.BusyException;
import dev.escrow.error.EscrowException;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.runtime.AsyncMutex;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.text.Redaction;
import java.util.ArrayDeque;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A session's live value, and the order of the changes to it. Thread-safe.
 *
 * <p>A transaction places a hold when the game starts it. An update runs at once unless there is a
 * hold; otherwise it runs when the holds before it have ended, or when whoever is at the front of
 * the session's queue needs it. Update functions run under this object's monitor, so the loop calls
 * only the methods that say that it may.
 */
final class LiveValue<T> {
  private static final Logger LOG = LoggerFactory.getLogger(LiveValue.class);

  private record Deferred<T>(long ticket, UnaryOperator<T> change, CompletableFuture<T> result) {}

  private final ProfileId id;
  private final Schema<T> schema;
  private final Callbacks callbacks;
  private final Runnable onChanged;
  private final AtomicLong tickets = new AtomicLong();
  private final NavigableSet<Long> holds = new TreeSet<>();
  private final Queue<Deferred<T>> deferred = new ArrayDeque<>(0);
  private final AtomicInteger unanswered = new AtomicInteger();
  private long runningHold;
  private volatile Checked<T> value;
  private volatile boolean held;
  private volatile boolean blocked;
  private volatile @Nullable Supplier<EscrowException> sealed;

  LiveValue(
      ProfileId id, Schema<T> schema, Checked<T> value, Callbacks callbacks, Runnable onChanged) {
    this.id = id;
    this.schema = schema;
    this.value = value;
    this.callbacks = callbacks;
    this.onChanged = onChanged;
  }

  /** The loop may call it. */
  Checked<T> value() {
    return value;
  }

  /** The loop may call it. */
  Profile.State state() {
    if (sealed != null) {
      return Profile.State.ENDED;
    }
    if (blocked) {
      return Profile.State.BLOCKED;
    }
    return held ? Profile.State.IN_TRANSACTION : Profile.State.ACTIVE;
  }

  /** Why the profile cannot be saved, if it cannot. The loop may call it. */
  @Nullable EscrowException refusal() {
    Supplier<EscrowException> ended = sealed;
    if (ended != null) {
      return ended.get();
    }
    return blocked ? blockedError() : null;
  }

  /** A number above that of every update so far. The loop may call it. */
  long ticket() {
    return tickets.incrementAndGet();
  }

  synchronized CompletableFuture<T> update(UnaryOperator<T> change) {
    Deferred<T> update = new Deferred<>(ticket(), change, new CompletableFuture<>());
    unanswered.incrementAndGet();
    Supplier<EscrowException> ended = sealed;
    if (ended != null) {
      refuse(update, ended.get());
    } else if (holds.isEmpty()) {
      apply(update);
    } else if (deferred.size() == AsyncMutex.CAPACITY) {
      refuse(update, new BusyException(id, AsyncMutex.CAPACITY + " updates are already waiting"));
    } else {
      deferred.add(update);
    }
    return update.result;
  }

  /** Makes later updates wait, and returns the hold's ticket. */
  synchronized long hold() {
    long ticket = ticket();
    holds.add(ticket);
    held = true;
    return ticket;
  }

  /** Runs the updates before the ticket. The caller must be at the front of the session's queue. */
  synchronized Checked<T> catchUp(long ticket) {
    while (!deferred.isEmpty() && deferred.peek().ticket < ticket) {
      apply(deferred.remove());
    }
    return value;
  }

  /** As {@link #catchUp}; from then until the hold ends, no update runs. */
  synchronized Checked<T> begin(long hold) {
    runningHold = hold;
    return catchUp(hold);
  }

  /** Ends a hold, with its transaction's result if it has one, and runs what waited for it. */
  synchronized void end(long hold, @Nullable Checked<T> committed) {
    holds.remove(hold);
    held = !holds.isEmpty();
    if (committed != null) {
      set(committed);
    }
    if (runningHold == hold) {
      runningHold = 0;
      blocked = false;
    }
    if (runningHold == 0) {
      catchUp(holds.isEmpty() ? Long.MAX_VALUE : holds.first());
    }
  }

  /** As {@link #end}, unless updates are waiting. The loop may call it for the running hold. */
  synchronized boolean tryEnd(long hold, @Nullable Checked<T> committed) {
    if (!deferred.isEmpty()) {
      return false;
    }
    end(hold, committed);
    return true;
  }

  /** Refuses saves until the running hold ends. Updates go on waiting. The loop may call it. */
  void block() {
    blocked = true;
  }

  /** Refuses new updates for good. One that is running still finishes. The loop may call it. */
  void seal(Supplier<EscrowException> refusal) {
    sealed = refusal;
  }

  /** Whether an update is waiting or running. The loop may call it. */
  boolean hasUnanswered() {
    return unanswered.get() > 0;
  }

  synchronized void refuseDeferred(EscrowException refusal) {
    while (!deferred.isEmpty()) {
      refuse(deferred.remove(), refusal);
    }
  }

  private void apply(Deferred<T> update) {
    T result;
    try {
      Checked<T> before = value;
      Checked<T> after =
          callbacks.runFunction(
              () -> {
                T changed = update.change.apply(before.get());
                return schema.accept(
                    id, before, requireNonNull(changed, "an update returned null"));
              });
      result = after.get();
      set(after);
    } catch (Throwable failure) {
      refuse(update, failure);
      return;
    }
    unanswered.decrementAndGet();
    update.result.complete(result);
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

  private ProfileInactiveException blockedError() {
    return new ProfileInactiveException(id, "it is blocked until a transaction's outcome is known");
  }
}
