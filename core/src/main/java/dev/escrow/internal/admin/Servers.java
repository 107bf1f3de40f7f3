package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.internal.lock.Liveness;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Tells live servers from dead ones, which takes a beat for the one and several for the other. */
final class Servers {
  private final Job job;
  private final Liveness liveness;
  private final Set<String> alive = new HashSet<>();
  private final Set<String> reaped = new LinkedHashSet<>();

  Servers(Job job) {
    this.job = job;
    this.liveness = job.liveness(reaped::add);
  }

  /** Watches until it can tell. Only "alive" is remembered, since acting on it is always safe. */
  CompletableFuture<Boolean> isDead(String server) {
    return isDead(server, job.loop().now());
  }

  /** The servers whose beat was found to have stopped, and was deleted. */
  Set<String> reaped() {
    return reaped;
  }

  private CompletableFuture<Boolean> isDead(String server, long start) {
    if (alive.contains(server)) {
      return completedFuture(false);
    }
    return liveness
        .of(server)
        .thenCompose(
            verdict -> {
              if (verdict == Liveness.Verdict.DEAD) {
                return completedFuture(true);
              }
              Duration patience = liveness.deadAfterOf(server).multipliedBy(3);
              // Over a slow link a beat moves without ever being seen to have just moved.
              if (verdict == Liveness.Verdict.ALIVE
                  || job.loop().since(start).compareTo(patience) >= 0) {
                alive.add(server);
                return completedFuture(false);
              }
              return job.loop()
                  .sleep(job.timings().beat().dividedBy(4))
                  .thenCompose(slept -> isDead(server, start));
            });
  }
}
