package dev.escrow.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** A fault that has been armed. Thread-safe. */
public final class Injection {
  private final Predicate<Call> filter;
  private final long skip;
  private final long times;
  private final Fault fault;
  private final CompletableFuture<Call> firstHit = new CompletableFuture<>();
  private final List<Runnable> held = new ArrayList<>();
  private long matched;
  private boolean lifted;

  Injection(Predicate<Call> filter, long skip, long times, Fault fault) {
    this.filter = filter;
    this.skip = skip;
    this.times = times;
    this.fault = fault;
  }

  /** How many calls it has hit. */
  public synchronized long hits() {
    return Math.max(0, matched - skip);
  }

  /** Completes with the first call that it hits, as that call is made. */
  public CompletableFuture<Call> firstHit() {
    return firstHit.copy();
  }

  /** Hits no more calls, and lets those that it holds go on, in order. */
  public void lift() {
    List<Runnable> waiting;
    synchronized (this) {
      lifted = true;
      waiting = List.copyOf(held);
      held.clear();
    }
    waiting.forEach(Runnable::run);
  }

  boolean strikes(Call call) {
    synchronized (this) {
      if (lifted || hits() == times || !filter.test(call) || ++matched <= skip) {
        return false;
      }
    }
    call.suffer(fault);
    firstHit.complete(call);
    return true;
  }

  void hold(Runnable rest) {
    synchronized (this) {
      if (!lifted) {
        held.add(rest);
        return;
      }
    }
    rest.run();
  }
}
