package dev.escrow.internal.runtime;

import dev.escrow.ProfileId;
import dev.escrow.error.BusyException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A mutex whose callers wait without blocking, and get it in the order in which they joined. */
public final class AsyncMutex {
  /** The most tickets that may wait. */
  public static final int CAPACITY = 10_000;

  private final EventLoop loop;
  private final Runnable onEmpty;
  private final Set<Ticket> line = new LinkedHashSet<>(2);
  private @Nullable Ticket holder;
  private @Nullable Ticket favoured;

  /** Runs {@code onEmpty} whenever the last ticket leaves. */
  public AsyncMutex(EventLoop loop, Runnable onEmpty) {
    this.loop = loop;
    this.onEmpty = onEmpty;
  }

  /** Joins the queue; the ticket fails at once if that is full. */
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
    Ticket ticket = new Ticket();
    ticket.mark = loop.turns().begin();
    line.add(ticket);
    if (line.size() == 1) {
      holder = ticket;
      ticket.granted.complete(null);
    }
    return ticket;
  }

  /** Joins the queue ahead of all who wait. */
  public Ticket joinFirst() {
    favoured = joinEvenIfFull();
    return favoured;
  }

  /** How many tickets hold the mutex or wait for it. */
  public int size() {
    return line.size();
  }

  /** Fails every ticket that is still waiting, unless it has asked to stay. */
  public void evictWaiters(RuntimeException reason) {
    for (Ticket ticket : List.copyOf(line)) {
      if (!ticket.granted.isDone() && !ticket.stays) {
        ticket.leave();
        ticket.granted.completeExceptionally(reason);
      }
    }
  }

  /** Asks every ticket, the holder last, to give up its work if it still can. */
  public void interrupt(RuntimeException reason) {
    List<Ticket> tickets = new ArrayList<>(line);
    Collections.reverse(tickets);
    tickets.forEach(ticket -> ticket.onInterrupt.accept(reason));
  }

  /** A place in the queue. Whoever joins must leave, granted or not. */
  public final class Ticket {
    private final CompletableFuture<Void> granted = new CompletableFuture<>();
    private Consumer<RuntimeException> onInterrupt = reason -> {};
    private boolean stays;
    private int mark;

    /** Keeps this place through any eviction. */
    public Ticket outwaitingEviction() {
      stays = true;
      return this;
    }

    public void onInterrupt(Consumer<RuntimeException> giveUp) {
      onInterrupt = giveUp;
    }

    /** Completes when every earlier ticket has left. */
    public CompletableFuture<Void> granted() {
      return granted;
    }

    /** Gives up the place. Harmless when repeated. */
    public void leave() {
      assert loop.isCurrent();
      if (!line.remove(this)) {
        return;
      }
      loop.turns().end(mark);
      favoured = favoured == this ? null : favoured;
      if (line.isEmpty()) {
        holder = null;
        onEmpty.run();
      } else if (holder == this) {
        holder = favoured != null ? favoured : line.iterator().next();
        loop.execute(holder::grantIfWaiting);
      }
    }

    private void grantIfWaiting() {
      if (holder == this) {
        granted.complete(null);
      }
    }
  }
}
