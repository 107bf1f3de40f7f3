package dev.escrow.examples.backend;

import java.time.Duration;
import java.util.concurrent.CancellationException;

/** Sleeps on the calling thread. */
public final class Pause {
  private Pause() {}

  /** Sleeps for this long. An interrupt ends the caller's work with an unchecked exception. */
  public static void of(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
  }
}
