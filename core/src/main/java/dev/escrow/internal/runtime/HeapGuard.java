package dev.escrow.internal.runtime;

import java.lang.ref.SoftReference;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Turns a full heap into a pause, which the protocol survives. The JVM frees a soft reserve before
 * it throws, so the tasks that are running get that room to finish, and no other starts until the
 * reserve is back. Thread-safe.
 */
final class HeapGuard {
  private static final int RESERVE_BYTES = 2 << 20;
  private static final int PROBE_BYTES = 4 << 10;
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final boolean reserves;
  private volatile SoftReference<byte[]> reserve = new SoftReference<>(null);
  private volatile boolean torn;
  private final AtomicInteger renewals = new AtomicInteger();

  @SuppressWarnings("UnusedVariable") // The write keeps the allocation from being optimised away.
  private volatile byte @Nullable [] probe;

  /** Without a reserve it never waits, as a virtual clock requires. */
  HeapGuard(boolean reserves) {
    this.reserves = reserves;
  }

  /** Runs a task that must not stop halfway, once there is room. */
  void run(Runnable task) {
    if (reserves && reserve.get() == null) {
      awaitReserve();
    }
    try {
      task.run();
      if (reserves && reserve.get() == null) {
        // A future's stage swallows what it throws, so ask whether the task could have run out.
        probe = new byte[PROBE_BYTES];
      }
    } catch (OutOfMemoryError full) {
      torn = true;
      throw full;
    }
  }

  /** Notes that a step was lost for want of memory. */
  void tear() {
    torn = true;
  }

  /** Whether a task has ever run out of memory, and so may have left its work half done. */
  boolean isTorn() {
    return torn;
  }

  /** How often the reserve has been freed and has come back. */
  int shortages() {
    return Math.max(0, renewals.get() - 1);
  }

  private synchronized void awaitReserve() {
    while (reserve.get() == null) {
      try {
        reserve = new SoftReference<>(new byte[RESERVE_BYTES]);
        renewals.incrementAndGet();
      } catch (OutOfMemoryError stillFull) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
  }
}
