package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.internal.async.Futures;
import dev.escrow.internal.io.Call;
import dev.escrow.internal.io.Host;
import dev.escrow.storage.Item;
import dev.escrow.storage.Storage;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** One operator's call: its way to storage, and loops that run in bounded memory. */
final class Job {
  /** How many profiles are worked on at once. Each may hold 4 MiB. */
  static final int WIDTH = 16;

  private final Host host;
  private final LongConsumer progress;
  private final boolean dry;
  private long scanned;

  Job(Host host, LongConsumer progress, boolean dry) {
    this.host = host;
    this.progress = progress;
    this.dry = dry;
  }

  Host host() {
    return host;
  }

  /** Whether writes have no effect, so that it is pointless to wait for one. */
  boolean isDry() {
    return dry;
  }

  long scanned() {
    return scanned;
  }

  Instant now() {
    return host.loop().scheduler().now();
  }

  <R> CompletableFuture<R> send(Call<R> call) {
    return host.sender(null).send(call);
  }

  /** Hands over each page of a scan, and reads the next one meanwhile. */
  CompletableFuture<Void> scan(
      String partitionPrefix, String sortPrefix, Function<List<Item>, CompletableFuture<?>> visit) {
    Queue<CompletableFuture<Storage.Page>> ahead = new ArrayDeque<>();
    ahead.add(send(Call.scan(partitionPrefix, sortPrefix, null)));
    return repeat(
        () ->
            ahead
                .remove()
                .thenCompose(
                    page -> {
                      if (page.next() != null) {
                        ahead.add(send(Call.scan(partitionPrefix, sortPrefix, page.next())));
                      }
                      scanned += page.items().size();
                      progress.accept(scanned);
                      return visit.apply(page.items()).thenApply(visited -> !ahead.isEmpty());
                    }));
  }

  /** Runs an operation on each element, {@link #WIDTH} at a time, until one fails. */
  <E> CompletableFuture<Void> each(
      Collection<E> elements, Function<E, CompletableFuture<?>> operation) {
    return each(elements, WIDTH, operation);
  }

  /** With a width of one, the operations run in order. */
  <E> CompletableFuture<Void> each(
      Collection<E> elements, int width, Function<E, CompletableFuture<?>> operation) {
    Queue<E> left = new ArrayDeque<>(elements);
    Supplier<CompletableFuture<Boolean>> next =
        () ->
            left.isEmpty()
                ? completedFuture(false)
                : operation.apply(left.remove()).thenApply(done -> !left.isEmpty());
    return Futures.forAll(
        Collections.nCopies(Math.min(width, left.size()), next),
        lane -> repeat(lane).whenComplete((ended, failure) -> left.clear()));
  }

  /** Repeats a step for as long as it answers true, without a growing stack or chain. */
  CompletableFuture<Void> repeat(Supplier<CompletableFuture<Boolean>> step) {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    repeat(step, ended);
    return ended;
  }

  private void repeat(Supplier<CompletableFuture<Boolean>> step, CompletableFuture<Void> ended) {
    host.loop()
        .submit(step)
        .whenCompleteAsync(
            (again, failure) -> {
              if (failure == null && again) {
                repeat(step, ended);
              } else {
                Futures.settle(ended, null, failure);
              }
            },
            host.loop());
  }
}
