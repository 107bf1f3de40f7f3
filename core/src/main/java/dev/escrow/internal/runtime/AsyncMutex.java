package dev.escrow.internal.runtime;

import dev.escrow.ProfileId;
import dev.escrow.error.BusyException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A serial queue: one turn at a time, in the order of joining. */
public final class AsyncMutex {
  /** The most turns that may wait. */
  public static final int CAPACITY = 10_000;

  private final EventLoop loop;
  private final Runnable onEmpty;
  private final Set<Ticket> line = new LinkedHashSet<>(2);

  public AsyncMutex(EventLoop loop) {
    this(loop, () -> {});
  }

  AsyncMutex(EventLoop loop, Runnable onEmpty) {
    this.loop = loop;
    this.onEmpty = onEmpty;
  }

  /** Joins the queue; the turn fails at once if that is full. */
  public Ticket join(@Nullable ProfileId subject) {
    if (line.size() <= CAPACITY) {
      return joinEvenIfFull();
    }
    Ticket refused = new Ticket();
    refused.granted.completeExceptionally(
        new BusyException(subject, CAPACITY + " operations are already waiting"));
    return refused;
  }

  /** Joins the queue, for something that happens once and must not be refused. */
  public Ticket joinEvenIfFull() {
    Ticket turn = new Ticket();
    line.add(turn);
    if (line.size() == 1) {
      turn.granted.complete(null);
    }
    return turn;
  }

  /** Fails every turn that is still waiting, unless it has asked to stay. */
  public void evictWaiters(RuntimeException reason) {
    for (Ticket turn : List.copyOf(line)) {
      if (!turn.granted.isDone() && !turn.stays.getAsBoolean()) {
        turn.leave();
        turn.granted.completeExceptionally(reason);
      }
    }
  }

  /** A place in the queue. Whoever joins must leave, granted or not. */
  public final class Ticket {
    private final CompletableFuture<Void> granted = new CompletableFuture<>();

    private BooleanSupplier stays = () -> false;

    /** Keeps this place through any eviction that comes while the condition holds. */
    public Ticket stayingWhile(BooleanSupplier condition) {
      stays = condition;
      return this;
    }

    /** Completes when every earlier turn has left. */
    public CompletableFuture<Void> granted() {
      return granted;
    }

    /** Gives up the place. Harmless when repeated. */
    public void leave() {
      if (!line.remove(this)) {
        return;
      }
      if (line.isEmpty()) {
        onEmpty.run();
      } else {
        Ticket next = line.iterator().next();
        loop.execute(next::grantIfWaiting);
      }
    }

    private void grantIfWaiting() {
      if (line.contains(this)) {
        granted.complete(null);
      }
    }
  }
}
