package dev.escrow.simulation;

import dev.escrow.Timings;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.simulation.model.Violation;
import dev.escrow.storage.Key;
import dev.escrow.testing.Call;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * What a stateless server runs in. It may be frozen once it has answered every call, so it must
 * then have no request out and hold no lock, unless storage has lately failed or a wait timed out.
 */
final class Sandbox {

  private final Node node;
  private final World world;
  private final Set<Call> inFlight = new LinkedHashSet<>();
  private final Set<Key> locked = new LinkedHashSet<>();
  private long excusedUntil;
  private long lastLockAt = -1;
  private boolean idle = true;
  private boolean frozen;
  private boolean excusedWhenFrozen;

  Sandbox(Node node) {
    this.node = node;
    this.world = node.world;
    node.server.storage().onCall(this::sent);
    node.server.storage().onReply(inFlight::remove);
  }

  /** Notes a failure or a timeout, after which work may go on in the background for a while. */
  void excuse(Duration longer) {
    Timings timings = world.mix.timings();
    Duration untilNextTry = timings.retryBase().multipliedBy(10).plus(timings.requestTimeout());
    excusedUntil = Math.max(excusedUntil, world.nanos() + untilNextTry.plus(longer).toNanos());
  }

  /** Whether it has tried to take any lock since that moment. */
  boolean lockedSince(long nanos) {
    return lastLockAt >= nanos;
  }

  void thaw() {
    if (frozen) {
      frozen = false;
      node.server.resume();
      if (excusedWhenFrozen) {
        excuse(Duration.ZERO);
      }
    }
  }

  void called() {
    thaw();
    idle = false;
  }

  /** A call waits for its last requests only as long as one request may take. */
  void answered(long calledAt, boolean last) {
    if (world.nanos() - calledAt >= world.mix.timings().requestTimeout().toNanos()) {
      excuse(Duration.ZERO);
    }
    if (last) {
      rest();
    }
  }

  private void rest() {
    idle = true;
    if (!isExcused()) {
      world.tally.count(Tally.Path.HANDLER_LEFT_NOTHING);
      inFlight.removeIf(call -> call.startNanos() < excusedUntil);
      inFlight.forEach(call -> report("has " + call + " in flight"));
      locked.stream().filter(this::isHeld).forEach(key -> report("holds " + key.partition()));
      locked.clear();
    }
    if (world.stormy && world.chance.percent(60)) {
      node.note(() -> "is frozen");
      frozen = true;
      excusedWhenFrozen = isExcused();
      node.server.pause();
    }
  }

  private void sent(Call call) {
    inFlight.add(call);
    if (call.step() == Step.ACQUIRE) {
      world.tally.count(Tally.Path.HANDLER_TOOK_A_LOCK);
      locked.add(call.key());
      lastLockAt = world.nanos();
    }
    if (call.step() == Step.BEAT || (idle && !isExcused())) {
      report("sends " + call);
    } else if (idle) {
      excuse(Duration.ZERO);
    }
  }

  private boolean isExcused() {
    return world.nanos() < excusedUntil;
  }

  private boolean isHeld(Key key) {
    Address address = Address.parse(key.partition()).orElseThrow();
    return world
        .cluster
        .table()
        .read(key)
        .join()
        .map(item -> Head.parse(address, item).lock())
        .filter(lock -> lock.server().equals(node.escrow().serverId()))
        .isPresent();
  }

  private void report(String what) {
    world.fail(Violation.Kind.WORK_AFTER_ANSWER, node + " " + what);
  }
}
