package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.internal.async.Deadline;
import dev.escrow.internal.io.Host;
import dev.escrow.internal.presence.Liveness;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Tells live servers from dead ones, which takes a beat for the one and several for the other. */
final class Servers {
  private final Host host;
  private final Liveness liveness;
  private final Set<String> alive = new HashSet<>();
  private final Set<String> reaped = new LinkedHashSet<>();

  Servers(Host host) {
    this.host = host;
    this.liveness = new Liveness(host, reaped::add);
  }

  /** Whether the server is known by now to be dead, as {@link Liveness.Verdict#DEAD}. */
  CompletableFuture<Boolean> seemsDead(String server) {
    return liveness.of(server).thenApply(verdict -> verdict == Liveness.Verdict.DEAD);
  }

  /** Watches until it can tell. Only "alive" is remembered, since acting on it is always safe. */
  CompletableFuture<Boolean> isDead(String server) {
    return isDead(server, new Deadline(host.loop(), host.timings().deadAfter().multipliedBy(3)));
  }

  /** The servers whose beat was found to have stopped, and was deleted. */
  Set<String> reaped() {
    return reaped;
  }

  private CompletableFuture<Boolean> isDead(String server, Deadline patience) {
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
              // Over a slow link a beat moves without ever being seen to have just moved.
              if (verdict == Liveness.Verdict.ALIVE || patience.passed()) {
                alive.add(server);
                return completedFuture(false);
              }
              return host.loop()
                  .sleep(host.timings().beat().dividedBy(4))
                  .thenCompose(slept -> isDead(server, patience));
            });
  }
}
