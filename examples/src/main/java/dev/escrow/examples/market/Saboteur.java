package dev.escrow.examples.market;

import static java.util.Objects.requireNonNull;

import dev.escrow.examples.backend.GameServer;
import dev.escrow.testing.Injection;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Keeps the visitor's sabotage until it has struck a trade. Thread-safe. */
final class Saboteur {
  private final Servers servers;
  private final AtomicReference<Sabotage> armed = new AtomicReference<>(Sabotage.NONE);

  Saboteur(Servers servers) {
    this.servers = servers;
  }

  Sabotage armed() {
    return requireNonNull(armed.get());
  }

  void arm(Sabotage next) {
    armed.set(next);
  }

  /**
   * Runs the trade with this id under the armed sabotage. {@code remarks} hears what became of the
   * sabotage, unless it killed the server, which the trade's own result says.
   */
  <T> T during(GameServer server, String id, Consumer<String> remarks, Supplier<T> trade) {
    Sabotage chosen = armed();
    if (chosen == Sabotage.NONE) {
      return trade.get();
    }
    if (chosen.kills() && !servers.takeKillPermit()) {
      remarks.accept("The kill was skipped, because a server was already down. It is still armed.");
      return trade.get();
    }
    Injection trap = chosen.arm(server, id);
    try {
      return trade.get();
    } finally {
      trap.lift();
      if (trap.hits() == 0) {
        remarks.accept("The trade ended before the fault could strike. It is still armed.");
        if (chosen.kills()) {
          servers.returnKillPermit();
        }
      } else {
        armed.compareAndSet(chosen, Sabotage.NONE);
        if (!chosen.kills()) {
          remarks.accept("A reply from storage was lost on the way.");
        }
      }
    }
  }
}
