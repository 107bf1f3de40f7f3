package dev.escrow.simulation;

import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Limits;
import dev.escrow.testing.Step;
import dev.escrow.testing.Throttle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One seed's faults. Each seed has only some kinds, and aims them at a few steps above all. */
final class Weather {
  /** A fault that outlasts one call. */
  enum Incident {
    CRASH,
    PAUSE,
    /** One server's requests vanish, or its replies do, or they all arrive when it is over. */
    PARTITION,
    /** Only one server's beats vanish, so others take its locks while it works on. */
    SILENCE,
    /** Storage throttles or denies everyone. */
    OUTAGE,
    /** Storage throttles all writes, or those beside one server's beat, or a share of the keys. */
    HOT_PARTITIONS,
    CLOCK_SKEW
  }

  /** The kinds that a single call can suffer. A held call is a delayed one here. */
  static final List<Fault.Kind> KINDS =
      List.copyOf(
          EnumSet.complementOf(
              EnumSet.of(Fault.Kind.NONE, Fault.Kind.HOLD, Fault.Kind.HOLD_REPLY)));

  /** These fail few calls, so the work goes on and gets furthest ahead of a late request. */
  private static final List<Fault.Kind> LATE =
      List.of(Fault.Kind.DELAY, Fault.Kind.DELAY_REPLY, Fault.Kind.DUPLICATE, Fault.Kind.RESEND);

  private static final List<Step> TARGETS =
      List.copyOf(EnumSet.complementOf(EnumSet.of(Step.VERIFY, Step.BEAT, Step.POLL)));
  private static final List<Step> COMMITS =
      List.of(Step.PREPARE, Step.DECIDE, Step.DECIDE, Step.SAVE, Step.RELEASE, Step.ACQUIRE);
  private static final Duration SHORTEST = Duration.ofMillis(5);
  private static final Duration ROUND_TRIP = Duration.ofMillis(20);
  private static final Duration LONGEST_TAIL = Duration.ofMillis(100);

  private record Spell(
      long until, Predicate<Node> where, Predicate<Call> what, Supplier<Fault> fault) {}

  private final World world;
  private final Fleet fleet;
  private final Chance chance;
  private final List<Fault.Kind> kinds;
  private final List<Incident> incidents;
  private final Set<Step> targets = EnumSet.noneOf(Step.class);
  private final double percent;
  private final double percentOnTarget;
  private final Duration betweenIncidents;
  private final List<Spell> spells = new ArrayList<>();
  private final List<Throttle> throttles = new ArrayList<>();
  private final @Nullable Limits limits;

  /** When the last late request will have arrived. */
  private long horizon;

  Weather(World world, Fleet fleet) {
    this.world = world;
    this.fleet = fleet;
    this.chance = new Chance(world.chance.seed());
    this.kinds = chance.percent(25) ? LATE : chance.some(KINDS, chance.between(20, 80));
    this.incidents = chance.some(List.of(Incident.values()), 55);
    this.targets.addAll(chance.some(TARGETS, 15));
    this.targets.add(chance.pick(COMMITS));
    this.percent = chance.pick(List.of(0.0, 0.5, 2.0, 6.0));
    this.percentOnTarget = chance.between(10, 50);
    this.betweenIncidents = world.mix.storm().dividedBy(chance.between(1, 8));
    this.limits = chance.percent(25) ? drawLimits() : null;
    fleet.onStart(this::expose);
  }

  /** DynamoDB's limits, mostly scaled down until this small game reaches them. */
  private Limits drawLimits() {
    int units = chance.pick(List.of(10, 30, 100, 1_000));
    Limits drawn =
        Limits.dynamoDb()
            .withPartitionCapacity(units, 3L * units)
            .withTail(chance.pick(List.of(0.01, 0.1)), LONGEST_TAIL);
    drawn = chance.percent(40) ? drawn.withTableCapacity(4L * units, 12L * units) : drawn;
    return chance.percent(40) ? drawn.withSdkRetries() : drawn;
  }

  boolean isStormy() {
    return world.stormy;
  }

  void begin() {
    world.note("world", () -> "a storm begins: " + kinds + incidents + ", above all at " + targets);
    world.stormy = true;
    if (limits != null) {
      world.cluster.limit(limits);
    }
    if (!incidents.isEmpty()) {
      world.repeat(betweenIncidents, this::isStormy, this::strikeAnywhere);
    }
  }

  /** Stops the faults, and lets time pass until every late request has arrived. */
  void end() {
    world.note("world", () -> "the storm is over");
    world.stormy = false;
    spells.clear();
    throttles.forEach(Throttle::lift);
    throttles.clear();
    if (limits != null) {
      world.cluster.limit(Limits.none());
      horizon = Math.max(horizon, world.nanos()) + LONGEST_TAIL.toNanos();
    }
    fleet.all().forEach(Node::thaw);
    fleet.all().forEach(node -> node.server.resume());
    world.advance(Duration.ofNanos(Math.max(0, horizon - world.nanos())));
  }

  private void expose(Node node) {
    node.server
        .storage()
        .policy(call -> counted(node, call, world.stormy ? choose(node, call) : Fault.NONE));
    if (world.mix.slowThreads()) {
      node.server.slowThreads(
          () -> chance.percent(15) ? chance.upTo(Duration.ofMillis(4)) : Duration.ZERO);
    }
  }

  private Fault choose(Node node, Call call) {
    boolean struck = chance.percent(targets.contains(call.step()) ? percentOnTarget : percent);
    if (struck && !incidents.isEmpty() && chance.percent(10)) {
      strike(node); // Between two steps of the protocol, where a timer would seldom land.
    }
    for (Spell spell : spells) {
      if (world.nanos() < spell.until && spell.where.test(node) && spell.what.test(call)) {
        return spell.fault.get();
      }
    }
    if (!struck || kinds.isEmpty()) {
      return Fault.NONE;
    }
    Fault.Kind kind = chance.pick(kinds);
    // Each crash cuts a server's other stories short, so they are kept rare.
    if (isCrash(kind) && chance.percent(75)) {
      return Fault.NONE;
    }
    return new Fault(kind, LATE.contains(kind) ? span() : Duration.ZERO);
  }

  private static boolean isCrash(Fault.Kind kind) {
    return kind == Fault.Kind.CRASH_BEFORE || kind == Fault.Kind.CRASH_AFTER;
  }

  private long arrival(Fault fault) {
    return world.nanos() + fault.delay().plus(ROUND_TRIP).toNanos();
  }

  private Fault counted(Node node, Call call, Fault fault) {
    if (fault.kind() != Fault.Kind.NONE) {
      world.tally.count(fault.kind());
      world.tally.count(Tally.Total.FAULTS);
      horizon = Math.max(horizon, arrival(fault));
      if (!call.step().isRoutine() || isCrash(fault.kind())) {
        node.note(() -> "suffers " + fault + " at " + call);
      }
    }
    return fault;
  }

  private void strikeAnywhere() {
    List<Node> serving = fleet.serving();
    if (!serving.isEmpty()) {
      strike(chance.pick(serving));
    }
  }

  private void strike(Node node) {
    Incident incident = chance.pick(incidents);
    Duration length = span();
    long until = world.nanos() + length.toNanos();
    world.tally.count(incident);
    world.tally.count(Tally.Total.FAULTS);
    node.note(() -> "suffers " + incident + " for " + length.toMillis() + " ms");
    spells.removeIf(spell -> spell.until <= world.nanos());
    switch (incident) {
      case CRASH -> node.server.kill();
      case PAUSE -> {
        node.excuse(length);
        node.server.pause();
        world.after(length, node.server::resume);
      }
      case PARTITION -> spells.add(new Spell(until, node::equals, call -> true, partition(until)));
      case SILENCE ->
          spells.add(
              new Spell(
                  until, node::equals, call -> call.step() == Step.BEAT, () -> Fault.LOSE_REQUEST));
      case OUTAGE -> {
        Fault fault = chance.percent(50) ? Fault.THROTTLE : Fault.DENY;
        long soon = world.nanos() + length.toNanos() / 3;
        spells.add(new Spell(soon, any -> true, call -> true, () -> fault));
      }
      case HOT_PARTITIONS -> throttles.add(world.cluster.throttle(length, hotPartitions(node)));
      case CLOCK_SKEW -> fleet.skew(node, Duration.ofMinutes(chance.between(-600, 600)));
    }
  }

  private Predicate<Call> hotPartitions(Node node) {
    int quarter = chance.between(0, 3);
    return switch (chance.between(1, 4)) {
      case 1 -> Call::isWrite;
      case 2 ->
          call ->
              call.isWrite() && call.server().filter(id -> id.startsWith(node + "-")).isPresent();
      default -> call -> (call.key().partition().hashCode() & 3) == quarter;
    };
  }

  private Supplier<Fault> partition(long until) {
    return switch (chance.between(1, 3)) {
      case 1 -> () -> Fault.LOSE_REQUEST;
      case 2 -> () -> Fault.LOSE_REPLY;
      default ->
          () -> Fault.delay(Duration.ofNanos(until - world.nanos()).plus(chance.upTo(ROUND_TRIP)));
    };
  }

  /** As often a race as a wait that others may take for death. */
  private Duration span() {
    Duration deadAfter = world.mix.timings().deadAfter();
    return chance.percent(50)
        ? chance.between(SHORTEST, deadAfter)
        : chance.between(deadAfter, world.mix.pastEveryTimeout());
  }
}
