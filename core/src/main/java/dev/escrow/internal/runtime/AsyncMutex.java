package dev.escrow.internal.runtime;

import dev.escrow.ProfileId;
import dev.escrow.error.BusyException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A mutex whose callers wait without blocking, and get it in the order in which they joined. */
public final class AsyncMutex {
  /** The most turns that may wait. */
  public static final int CAPACITY = 10_000;

  private final EventLoop loop;
  private final Runnable onEmpty;
  private final Set<Ticket> line = new LinkedHashSet<>(2);

  /** Runs {@code onEmpty} whenever the last ticket leaves. */
  public AsyncMutex(EventLoop loop, Runnable onEmpty) {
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
    assert loop.isCurrent();
    Ticket turn = new Ticket();
    line.add(turn);
    if (line.size() == 1) {
      turn.granted.complete(null);
    }
    return turn;
  }

  public boolean isEmpty() {
    return line.isEmpty();
  }

  /** Fails every turn that is still waiting, unless it has asked to stay. */
  public void evictWaiters(RuntimeException reason) {
    for (Ticket turn : List.copyOf(line)) {
      if (!turn.granted.isDone() && !turn.stays) {
        turn.leave();
        turn.granted.completeExceptionally(reason);
      }
    }
  }

  /** A place in the queue. Whoever joins must leave, granted or not. */
  public final class Ticket {
    private final CompletableFuture<Void> granted = new CompletableFuture<>();

    private boolean stays;

    /** Keeps this place through any eviction. */
    public Ticket outwaitingEviction() {
      stays = true;
      return this;
    }

    /** Completes when every earlier turn has left. */
    public CompletableFuture<Void> granted() {
      return granted;
    }

    /** Gives up the place. Harmless when repeated. */
    public void leave() {
      assert loop.isCurrent();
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
