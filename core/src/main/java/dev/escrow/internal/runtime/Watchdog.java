package dev.escrow.internal.runtime;

import dev.escrow.Scheduler;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches the game's code. It adds workers in place of those that functions hold up, and names code
 * that is stuck. It ticks only while there is something to watch, and counts ticks, so a pause of
 * the whole process accuses nobody. Thread-safe.
 */
final class Watchdog {
  private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
  private static final Duration TICK = Duration.ofMillis(100);
  private static final int TICKS_WHEN_SLOW = 2;
  private static final int TICKS_WHEN_STUCK = 100;
  private static final int MOST_WORKERS = 512;
  private static final int FRAMES_SHOWN = 24;

  private final Scheduler scheduler;
  private final int usualWorkers;
  private final BoundedExecutor workers;

  /** The tick at which each thread began its function, oldest first. */
  private final Map<Thread, Long> functions = new LinkedHashMap<>();

  private long ticks;
  private boolean ticking;
  private int callbacksWaiting;
  private long callbacksMovedAt;
  private @Nullable Thread callbackThread;
  private volatile @Nullable String problem;
  private volatile boolean stopped;

  Watchdog(Scheduler scheduler, int usualWorkers) {
    this.scheduler = scheduler;
    this.usualWorkers = usualWorkers;
    this.workers = new BoundedExecutor(scheduler, usualWorkers, this::watch);
  }

  /** Where the game's functions run. */
  Executor workers() {
    return workers;
  }

  /** The code that is stuck, with its stack. */
  Optional<String> problem() {
    return Optional.ofNullable(problem);
  }

  synchronized void callbackQueued() {
    startTicking();
    if (callbacksWaiting++ == 0) {
      callbacksMovedAt = ticks;
    }
  }

  synchronized void callbackStarted() {
    callbacksWaiting--;
    callbacksMovedAt = ticks;
    noteCallbackThread();
  }

  synchronized void noteCallbackThread() {
    callbackThread = Thread.currentThread();
  }

  void stop() {
    stopped = true;
  }

  boolean isStopped() {
    return stopped;
  }

  private void watch(Runnable function) {
    synchronized (this) {
      startTicking();
      functions.put(Thread.currentThread(), ticks);
    }
    try {
      function.run();
    } finally {
      synchronized (this) {
        functions.remove(Thread.currentThread());
      }
    }
  }

  private void startTicking() {
    if (!ticking && !stopped) {
      scheduler.schedule(TICK, this::tick);
      ticking = true;
    }
  }

  private void tick() {
    long slow;
    String found;
    synchronized (this) {
      ticks++;
      ticking = false;
      if (!functions.isEmpty() || callbacksWaiting > 0) {
        startTicking();
      }
      slow = functions.values().stream().filter(at -> ticks - at >= TICKS_WHEN_SLOW).count();
      found = findStuck();
    }
    // Two for each, so that a long queue of functions that all block is soon passed.
    workers.resize((int) Math.max(usualWorkers, Math.min(MOST_WORKERS, usualWorkers + 2 * slow)));
    if (found != null && problem == null) {
      LOG.error("The game's code is stuck: {}", found);
    }
    problem = found;
  }

  private @Nullable String findStuck() {
    if (callbacksWaiting > 0 && ticks - callbacksMovedAt >= TICKS_WHEN_STUCK) {
      return describe("the callback executor has started none of its tasks", callbackThread);
    }
    return functions.entrySet().stream()
        .findFirst()
        .filter(oldest -> ticks - oldest.getValue() >= TICKS_WHEN_STUCK)
        .map(oldest -> describe("one of the game's functions has not returned", oldest.getKey()))
        .orElse(null);
  }

  /**
   * Taking a stack stops threads, so a problem that lasts is described afresh only now and then.
   */
  private String describe(String what, @Nullable Thread thread) {
    String known = problem;
    if (known != null && known.startsWith(what) && ticks % TICKS_WHEN_STUCK != 0) {
      return known;
    }
    String summary =
        what + " for at least " + TICK.multipliedBy(TICKS_WHEN_STUCK).toSeconds() + " s";
    return thread == null
        ? summary
        : Arrays.stream(thread.getStackTrace())
            .limit(FRAMES_SHOWN)
            .map(frame -> "\n\tat " + frame)
            .collect(Collectors.joining("", summary, ""));
  }
}
