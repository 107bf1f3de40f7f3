package dev.escrow.internal.runtime;

import java.time.Duration;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/**
 * Counts the turns, in all of a server's mutexes, that began before the heap was last full. A
 * future's stage can lose a step to that without a trace, but then its turn never ends.
 * Thread-safe.
 */
final class OpenTurns {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  private final IntSupplier shortages;
  private final LongSupplier clock;
  private int shortagesSeen;
  private long seenAt;
  private int older;
  private int newer;

  OpenTurns(IntSupplier shortages, LongSupplier clock) {
    this.shortages = shortages;
    this.clock = clock;
  }

  /** Returns the mark to pass to {@link #end}. */
  synchronized int begin() {
    catchUp();
    newer++;
    return shortagesSeen;
  }

  synchronized void end(int mark) {
    if (mark == shortagesSeen) {
      newer--;
    } else {
      older--;
    }
  }

  synchronized boolean anyStranded() {
    catchUp();
    return older > 0 && clock.getAsLong() - seenAt >= LIMIT.toNanos();
  }

  private void catchUp() {
    int count = shortages.getAsInt();
    if (count != shortagesSeen) {
      shortagesSeen = count;
      seenAt = clock.getAsLong();
      older += newer;
      newer = 0;
    }
  }
}
