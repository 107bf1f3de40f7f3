package dev.escrow.simulation;

import dev.escrow.simulation.model.Model;
import dev.escrow.simulation.model.Violation;
import dev.escrow.testing.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What every part of one seed's run shares: chance, time, the table, the model and the trace. */
final class World {
  /** Far longer than anything should take once the faults have stopped. */
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private static final Duration GLANCE = Duration.ofMillis(20);

  /** Unwinds a run at its first violation. */
  static final class Halt extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  final Chance chance;
  final Mix mix;
  final TestCluster cluster;
  final Tally tally = new Tally();
  final Model model = new Model(found -> fail(found.kind(), found.detail()));
  LateCopies lateCopies;
  boolean refusingMail;
  boolean stormy;

  private final @Nullable List<String> trace;
  private @Nullable Violation violation;

  World(long seed, boolean traced) {
    this.chance = new Chance(seed);
    this.mix = Mix.draw(chance);
    this.refusingMail = mix.refusesMail();
    this.trace = traced ? new ArrayList<>() : null;
    this.cluster =
        TestCluster.withSeed(
            chance.seed(),
            table ->
                lateCopies =
                    new LateCopies(
                        new Index(traced ? new Wiretap(table, this) : table, this), this));
  }

  long nanos() {
    return cluster.time().nanoTime();
  }

  void after(Duration delay, Runnable task) {
    cluster.time().schedule(delay, task);
  }

  /** Repeats a task at random intervals of this mean, for as long as the condition holds. */
  void repeat(Duration mean, BooleanSupplier condition, Runnable task) {
    after(
        chance.upTo(mean.multipliedBy(2)),
        () -> {
          if (condition.getAsBoolean()) {
            task.run();
            repeat(mean, condition, task);
          }
        });
  }

  /** Lets time pass, and halts at a violation. */
  void advance(Duration duration) {
    if (cluster.time().runUntil(() -> violation != null, duration)) {
      throw new Halt();
    }
  }

  /** Lets time pass until nothing is awaited. The supplier names what still is, or gives null. */
  void await(Supplier<@Nullable Object> awaited) {
    long deadline = nanos() + PATIENCE.toNanos();
    for (Object waiting; (waiting = awaited.get()) != null; advance(GLANCE)) {
      if (nanos() > deadline) {
        fail(Violation.Kind.STUCK, "still waiting for " + waiting);
      }
    }
  }

  /** Adds to the trace, if there is one. Making the text must not change the run. */
  void note(Object who, Supplier<String> what) {
    if (trace != null && violation == null) {
      trace.add(String.format(Locale.ROOT, "%10.4f %-9s %s", nanos() / 1e9, who, what.get()));
    }
  }

  void fail(Violation.Kind kind, String detail) {
    if (violation == null) {
      note("checker", () -> kind + ": " + detail);
      violation = new Violation(kind, detail);
    }
  }

  @Nullable Violation violation() {
    return violation;
  }

  List<String> trace() {
    return trace == null ? List.of() : trace;
  }
}
