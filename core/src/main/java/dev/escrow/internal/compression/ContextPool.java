package dev.escrow.internal.compression;

import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A few native contexts, kept because making one costs more than compressing a small profile. They
 * are blank between uses, so they carry no state from one server to another. Thread-safe.
 */
final class ContextPool<C> {
  private static final int KEPT = 8;

  /** A context keeps the memory of its largest job, and a large job hides the cost of a new one. */
  private static final int LARGEST_KEPT_JOB = 512 * 1024;

  private final Queue<C> idle = new ArrayBlockingQueue<>(KEPT);
  private final Supplier<C> create;
  private final Consumer<C> reset;
  private final Consumer<C> free;

  ContextPool(Supplier<C> create, Consumer<C> reset, Consumer<C> free) {
    this.create = create;
    this.reset = reset;
    this.free = free;
  }

  /** Runs a job of this many bytes. A context whose job failed is not used again. */
  <R> R use(long bytes, Function<C, R> job) {
    C context = Objects.requireNonNullElseGet(idle.poll(), create);
    boolean kept = false;
    try {
      R result = job.apply(context);
      reset.accept(context);
      kept = bytes <= LARGEST_KEPT_JOB && idle.offer(context);
      return result;
    } finally {
      if (!kept) {
        free.accept(context);
      }
    }
  }
}
