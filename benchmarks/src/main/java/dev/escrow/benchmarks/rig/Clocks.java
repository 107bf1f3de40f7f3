package dev.escrow.benchmarks.rig;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** Wall time and CPU time. Any thread. */
public final class Clocks {
  private Clocks() {}

  /** The wall time that this takes. */
  public static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return secondsSince(start);
  }

  public static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  /**
   * Starts counting the CPU nanoseconds of Java threads. It leaves out the collector, the compiler,
   * and threads that end before it is read.
   */
  public static LongSupplier cpuStopwatch() {
    Map<Long, Long> before = cpuByThread();
    return () ->
        cpuByThread().entrySet().stream()
            .mapToLong(now -> Math.max(0, now.getValue() - before.getOrDefault(now.getKey(), 0L)))
            .sum();
  }

  private static Map<Long, Long> cpuByThread() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return Arrays.stream(threads.getAllThreadIds())
        .boxed()
        .collect(Collectors.toMap(id -> id, threads::getThreadCpuTime));
  }

  /** The CPU time of the live processes that this one has started. */
  public static long childCpuNanos() {
    return ProcessHandle.current()
        .children()
        .mapToLong(child -> child.info().totalCpuDuration().orElse(Duration.ZERO).toNanos())
        .sum();
  }

  public static void sleep(Duration duration) {
    try {
      TimeUnit.NANOSECONDS.sleep(duration.toNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
