package dev.escrow.internal.runtime;

import dev.escrow.ProfileId;
import dev.escrow.error.BusyException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A limit that several waits share, on the monotonic clock. Any thread. */
public record Deadline(EventLoop loop, long start, Duration limit) {
  /** Starts now. */
  public Deadline(EventLoop loop, Duration limit) {
    this(loop, loop.now(), limit);
  }

  /** The time left, never negative. */
  public Duration remaining() {
    Duration left = limit.minus(loop.since(start));
    return left.isNegative() ? Duration.ZERO : left;
  }

  /** Whether no time is left. */
  public boolean passed() {
    return remaining().isZero();
  }

  /** Waits for a turn in a queue, and fails as busy if the deadline passes first. */
  public CompletableFuture<Void> await(
      CompletableFuture<Void> turn, @Nullable ProfileId subject, String awaited) {
    return loop.within(
        remaining(), turn, () -> new BusyException(subject, awaited + " took longer than " + this));
  }

  @Override
  public String toString() {
    return limit.toMillis() + " ms";
  }
}
