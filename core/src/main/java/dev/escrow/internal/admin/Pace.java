package dev.escrow.internal.admin;

import dev.escrow.Metrics;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.storage.Storage;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * Holds one call's scans to a rate. The next page waits until the last one, and every other request
 * since, has been paid for. Pages are sized to cost a fraction of a second, so the load is even.
 */
final class Pace implements Metrics {
  private static final int PAGES_PER_SECOND = 4;
  private static final int MOST_ITEMS = 10_000;

  private final EventLoop loop;
  private final int unitsPerSecond;
  private final AtomicLong otherRequests = new AtomicLong();
  private long paidUntil;
  private double unpaid;
  private int limit;

  Pace(EventLoop loop, int unitsPerSecond) {
    this.loop = loop;
    this.unitsPerSecond = unitsPerSecond;
    this.paidUntil = loop.now();
    this.limit = bounded(unitsPerSecond / (double) PAGES_PER_SECOND);
  }

  @Override
  public void storageCalled(String action, Duration latency, boolean succeeded) {
    if (!action.equals("scan")) {
      otherRequests.incrementAndGet();
    }
  }

  /** Reads a page as soon as the rate allows. The function is given the page's limit. */
  CompletableFuture<Storage.Page> page(Function<Integer, CompletableFuture<Storage.Page>> read) {
    double cost = unpaid + otherRequests.getAndSet(0);
    if (unpaid > 0) {
      limit = bounded(limit * Math.min(2, unitsPerSecond / (PAGES_PER_SECOND * cost)));
    }
    unpaid = 0;
    long wait = Math.max(0, paidUntil + (long) (cost * 1e9 / unitsPerSecond) - loop.now());
    paidUntil = loop.now() + wait;
    return loop.sleep(Duration.ofNanos(wait))
        .thenCompose(due -> read.apply(limit))
        .thenApply(
            page -> {
              unpaid += Math.max(1, page.readUnits());
              return page;
            });
  }

  private static int bounded(double items) {
    return (int) Math.max(1, Math.min(MOST_ITEMS, items));
  }
}
