package dev.escrow.benchmarks.overload;

import static java.time.Duration.ofMillis;

import dev.escrow.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes calls of one kind until it is stopped, and notes how each ended. */
final class Traffic {
  private final World world;
  private final List<Sample> samples = new ArrayList<>();
  private boolean stopped;

  private static final class Sample {
    final double start;
    double end = Double.POSITIVE_INFINITY;

    /** Null if the call succeeded, or has not ended. */
    @Nullable String failure;

    Sample(double start) {
      this.start = start;
    }
  }

  Traffic(World world) {
    this.world = world;
  }

  /** Starts calls at random moments, whether or not earlier ones have ended. */
  Traffic atRate(double perSecond, Supplier<CompletableFuture<?>> call) {
    long gap = (long) (-Math.log(1 - world.random.nextDouble()) / perSecond * 1e9);
    world.time.schedule(
        Duration.ofNanos(gap),
        () -> {
          if (!stopped) {
            add(call.get());
            atRate(perSecond, call);
          }
        });
    return this;
  }

  /** Keeps one more call waiting at all times, but for a moment's pause after a failure. */
  Traffic backToBack(Supplier<CompletableFuture<?>> call) {
    if (!stopped) {
      add(call.get())
          .thenAccept(
              ok -> world.time.schedule(ok ? Duration.ZERO : ofMillis(50), () -> backToBack(call)));
    }
    return this;
  }

  /** Notes a call that has just started. The result says whether it succeeded. */
  CompletableFuture<Boolean> add(CompletableFuture<?> call) {
    Sample sample = new Sample(world.now());
    samples.add(sample);
    return call.handle(
        (value, error) -> {
          sample.end = world.now();
          if (error != null) {
            Throwable cause = error instanceof CompletionException ? error.getCause() : null;
            sample.failure = (cause == null ? error : cause).getClass().getSimpleName();
          } else if (value instanceof Outcome.Aborted aborted) {
            sample.failure = aborted.reason().name();
          }
          return sample.failure == null;
        });
  }

  /** Starts no more calls. */
  void stop() {
    stopped = true;
  }

  /** Stops, and waits up to five minutes for the calls that have started. */
  void drain() {
    stop();
    for (int i = 0; i < 3_000 && unanswered() > 0; i++) {
      world.time.advance(ofMillis(100));
    }
  }

  long unanswered() {
    return samples.stream().filter(sample -> Double.isInfinite(sample.end)).count();
  }

  long failed() {
    return samples.stream().filter(sample -> sample.failure != null).count();
  }

  /** How many calls failed for each reason. */
  Map<String, Long> failures() {
    Map<String, Long> counts = new TreeMap<>();
    for (Sample sample : samples) {
      if (sample.failure != null) {
        counts.merge(sample.failure, 1L, Long::sum);
      }
    }
    return counts;
  }

  /** How many of the calls that started in this span failed. */
  long failed(double from, double to) {
    return startedIn(from, to).filter(sample -> sample.failure != null).count();
  }

  /** When each call that succeeded did so, in order. */
  List<Double> successes() {
    return samples.stream()
        .filter(sample -> sample.failure == null && Double.isFinite(sample.end))
        .map(sample -> sample.end)
        .sorted()
        .toList();
  }

  long succeededSince(double from) {
    return successes().stream().filter(end -> end >= from).count();
  }

  /**
   * A quantile of the seconds taken by the calls that started in this span. One that has not ended
   * counts with its time so far.
   */
  double seconds(double quantile, double from, double to) {
    double[] taken =
        startedIn(from, to)
            .mapToDouble(sample -> Math.min(sample.end, world.now()) - sample.start)
            .sorted()
            .toArray();
    if (taken.length == 0) {
      throw new IllegalStateException("no call started between " + from + " and " + to + " s");
    }
    return taken[(int) Math.round(quantile * (taken.length - 1))];
  }

  double longestSeconds() {
    return seconds(1, 0, Double.POSITIVE_INFINITY);
  }

  private Stream<Sample> startedIn(double from, double to) {
    return samples.stream().filter(sample -> sample.start >= from && sample.start < to);
  }
}
