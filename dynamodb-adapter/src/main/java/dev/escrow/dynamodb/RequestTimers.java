package dev.escrow.dynamodb;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler of one SDK request. It leaves the waiting to the client's own, but {@link #expire}
 * makes every timer due at once, and the SDK then times the request out by itself. Thread-safe.
 */
final class RequestTimers extends AbstractExecutorService implements ScheduledExecutorService {
  /** A timer this long is due only by {@link #expire}, and so takes no room in a queue. */
  static final Duration FOREVER = Duration.ofDays(36_500);

  private final ScheduledExecutorService clients;
  private final List<Timer<?>> timers = new ArrayList<>();
  private boolean expired;

  RequestTimers(ScheduledExecutorService clients) {
    this.clients = clients;
  }

  /** Runs the timers that are still set, oldest first, and from now on runs new ones at once. */
  void expire() {
    List<Timer<?>> due;
    synchronized (this) {
      expired = true;
      due = List.copyOf(timers);
    }
    due.forEach(Timer::run);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return schedule(Executors.callable(task), delay, unit);
  }

  @Override
  public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
    Timer<V> timer = new Timer<>(task);
    if (!add(timer)) {
      timer.run();
    } else if (unit.toMillis(delay) < FOREVER.toMillis()) {
      timer.waitFor(clients.schedule(timer, delay, unit));
    }
    return timer;
  }

  private synchronized boolean add(Timer<?> timer) {
    return !expired && timers.add(timer);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long delay, long period, TimeUnit unit) {
    return clients.scheduleAtFixedRate(task, delay, period, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long delay, long pause, TimeUnit unit) {
    return clients.scheduleWithFixedDelay(task, delay, pause, unit);
  }

  @Override
  public void execute(Runnable task) {
    clients.execute(task);
  }

  /** The client owns the threads, so there is nothing to shut down. */
  @Override
  public void shutdown() {}

  @Override
  public List<Runnable> shutdownNow() {
    return List.of();
  }

  @Override
  public boolean isShutdown() {
    return clients.isShutdown();
  }

  @Override
  public boolean isTerminated() {
    return clients.isTerminated();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return clients.awaitTermination(timeout, unit);
  }

  /** Runs at most once, and not after it was cancelled. */
  private static final class Timer<V> extends FutureTask<V> implements ScheduledFuture<V> {
    private volatile @Nullable ScheduledFuture<?> queued;

    Timer(Callable<V> task) {
      super(task);
    }

    void waitFor(ScheduledFuture<?> entry) {
      queued = entry;
      if (isDone()) {
        done();
      }
    }

    @Override
    protected void done() {
      ScheduledFuture<?> entry = queued;
      if (entry != null) {
        entry.cancel(false);
      }
    }

    @Override
    public long getDelay(TimeUnit unit) {
      ScheduledFuture<?> entry = queued;
      return entry == null ? unit.convert(FOREVER) : entry.getDelay(unit);
    }

    @Override
    public int compareTo(Delayed other) {
      return Long.compare(getDelay(MILLISECONDS), other.getDelay(MILLISECONDS));
    }
  }
}
