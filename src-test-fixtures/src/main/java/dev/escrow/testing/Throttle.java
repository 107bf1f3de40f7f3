package dev.escrow.testing;

import java.util.function.Predicate;

/** A spell in which the table throttles chosen calls, whichever server makes them. One thread. */
public final class Throttle {
  private final Predicate<Call> calls;
  private long hits;
  private boolean lifted;

  Throttle(Predicate<Call> calls) {
    this.calls = calls;
  }

  /** How many requests it has throttled. */
  public long hits() {
    return hits;
  }

  /** Ends it now. */
  public void lift() {
    lifted = true;
  }

  boolean isLifted() {
    return lifted;
  }

  boolean strikes(Call call) {
    if (lifted || !calls.test(call)) {
      return false;
    }
    hits++;
    return true;
  }
}
