package dev.escrow.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.Restore;
import dev.escrow.Timings;
import dev.escrow.simulation.model.Violation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * One seed's run of {@link RestoreWorkload}, in the same weather as {@link Simulation}. Only loot
 * may be lost: every item, purchase and traded coin must be where the transactions put it.
 */
final class RestoreSimulation {
  private static final int ITEMS_EACH = 4;
  private static final int MOST_BALLAST = 20_000;

  private final World world;
  private final Fleet fleet;
  private final Weather weather;
  private final RestoreWorkload workload;
  private final List<String> issued = new ArrayList<>();

  private RestoreSimulation(World world) {
    this.world = world;
    this.fleet = new Fleet(world);
    this.weather = new Weather(world, fleet);
    this.workload = new RestoreWorkload(world, fleet);
  }

  static Simulation.Report run(long seed, boolean traced) {
    World world = new World(seed, traced);
    try {
      new RestoreSimulation(world).play();
    } catch (World.Halt atViolation) {
      // The world has it.
    } catch (RuntimeException | AssertionError failed) {
      world.fail(Violation.Kind.UNEXPECTED_ERROR, failed.toString());
    }
    return new Simulation.Report(seed, world.violation(), world.tally, 0, world.trace());
  }

  private void play() {
    populate();
    weather.begin();
    world.repeat(world.mix.pace(), weather::isStormy, workload::step);
    world.advance(world.mix.storm());
    weather.end();
    fleet.awaitAnswers();
    fleet.all().forEach(node -> node.server.kill());
    world.advance(world.mix.pastEveryTimeout());
    workload.deploy();
    audit(workload.shardOf(fleet.start("auditor", Timings.defaults())));
  }

  private void populate() {
    Node founder = fleet.start("founder", Timings.defaults());
    fleet.skew(founder, Duration.ofDays(-2));
    byte[] noise = new byte[Math.min(world.mix.ballast(), MOST_BALLAST)];
    new SplittableRandom(world.chance.seed()).nextBytes(noise);
    for (String key : workload.keys) {
      List<String> items = IntStream.range(0, ITEMS_EACH).mapToObj(it -> key + "-" + it).toList();
      issued.addAll(items);
      Hero hero = new Hero(Hero.START, 0, items, Base64.getEncoder().encodeToString(noise));
      workload.shardOf(founder).heroes().shared(key).updateAndSave(none -> hero).join();
    }
    founder.closing = true;
    founder.escrow().close();
  }

  private void audit(RestoreWorkload.Shard auditor) {
    List<Hero> all = new ArrayList<>();
    for (String key : workload.keys) {
      Profile<Hero> session = auditor.heroes().load(key).join();
      session.claimMail().join();
      session.release().join();
      Hero earned = saved(auditor, key).withoutLoot();
      all.add(earned);

      // No restore along the way has left the profile other than its whole ledger says.
      Restore<Hero> plan =
          auditor
              .heroes()
              .restore(key, workload.beforeAllLoot(), RestoreWorkload.QUANTITIES)
              .join();
      assertThat(plan.conflicts()).isEmpty();
      assertThat(plan.apply().join()).isInstanceOf(Outcome.Committed.class);
      assertThat(saved(auditor, key).withoutLoot()).as(key).isEqualTo(earned);
      assertThat(saved(auditor, key).coins()).as("the coins of %s", key).isEqualTo(earned.coins());
    }
    assertThat(all.stream().flatMap(hero -> hero.items().stream()))
        .containsExactlyInAnyOrderElementsOf(issued);
    assertThat(all.stream().mapToLong(Hero::coins).sum())
        .isEqualTo(all.size() * Hero.START * Hero.CENTS);
    assertThat(all.stream().mapToLong(Hero::gems).sum())
        .isEqualTo(standingReceipts(auditor.node().escrow()));
  }

  private long standingReceipts(Escrow escrow) {
    return workload.receipts.stream()
        .flatMap(id -> escrow.undoReceipt(id).join().stream())
        .filter(undo -> !undo.alreadyUndone())
        .count();
  }

  private static Hero saved(RestoreWorkload.Shard shard, String key) {
    return shard.heroes().view(key).join().orElseThrow().value();
  }
}
