package dev.escrow.simulation;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.AbortReason;
import dev.escrow.Conflict;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.Restore;
import dev.escrow.StoreBuilder;
import dev.escrow.Transaction;
import dev.escrow.Undo;
import dev.escrow.admin.Admin;
import dev.escrow.admin.RestoreOptions;
import dev.escrow.admin.Restored;
import dev.escrow.simulation.model.Violation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Heroes who loot, trade, mail and buy, while servers and an operator restore and undo. */
final class RestoreWorkload {
  static final String STORE = "heroes";
  static final String[] QUANTITIES = {"/coins", "/gems"};

  /** What a run must reach, or it proves too little. */
  enum Reached {
    RESTORED_BY_SERVER,
    RESTORED_BY_OPERATOR,
    RESTORED_TWICE,
    RESTORED_ACROSS_MIGRATION,
    RESTORED_ONLINE,
    STALE_PLAN_DECLINED,
    UNDONE,
    UNDO_WAS_DUPLICATE,
    UNDO_HAD_CONFLICT
  }

  /** Every other conflict would mean that a checkpoint or the ledger had missed something. */
  private static final Set<Conflict.Kind> EXPECTED_OF_RESTORES = Set.of(Conflict.Kind.MIGRATION);

  private static final Set<Conflict.Kind> EXPECTED_OF_UNDOS =
      Set.of(Conflict.Kind.MIGRATION, Conflict.Kind.MISSING);

  /** One server's store, its sessions, and what a coin is worth there. */
  record Shard(
      Node node, ProfileStore<Hero> heroes, Map<String, Profile<Hero>> seated, long coin) {}

  final List<String> keys;
  final List<String> receipts = new ArrayList<>();

  private final World world;
  private final Fleet fleet;
  private final Chance chance;
  private final Map<Node, Shard> shards = new LinkedHashMap<>();
  private final List<String> trades = new ArrayList<>();
  private final Set<String> undone = new HashSet<>();
  private final Set<String> restored = new HashSet<>();
  private final Instant beginning;
  private boolean inCents;
  private @Nullable Instant deployed;
  private @Nullable Node console;

  RestoreWorkload(World world, Fleet fleet) {
    this.world = world;
    this.fleet = fleet;
    this.chance = world.chance;
    this.keys = world.mix.players().stream().map(ProfileId::key).toList();
    this.beginning = world.cluster.time().now();
    fleet.onStart(node -> shards.put(node, shardOn(node)));
  }

  Shard shardOf(Node node) {
    return requireNonNull(shards.get(node));
  }

  /** Before anything that any server writes, however wrong its clock. */
  Instant beforeAllLoot() {
    return beginning.minus(Duration.ofDays(1));
  }

  /** Servers that start from now on count in cents. */
  void deploy() {
    deployed = inCents ? deployed : world.cluster.time().now();
    inCents = true;
  }

  void step() {
    fleet.replenish();
    Shard shard = shardOf(chance.pick(fleet.serving()));
    String key = chance.pick(keys);
    int dice = chance.between(1, 100);
    if (dice <= 12) {
      logInOrOut(shard, key);
    } else if (dice <= 30) {
      loot(shard, key);
    } else if (dice <= 55) {
      trade(shard, key, chance.pick(keys));
    } else if (dice <= 62) {
      mail(shard, key, chance.pick(keys));
    } else if (dice <= 69) {
      buy(shard, key);
    } else if (dice <= 80) {
      restore(shard, key);
    } else if (dice <= 85) {
      restoreAsOperator();
    } else if (dice <= 97) {
      undo(shard);
    } else {
      replace(shard);
    }
  }

  private Shard shardOn(Node node) {
    StoreBuilder<Hero> store =
        node.escrow()
            .store(STORE, Hero.class)
            .template(new Hero(0, 0, List.of(), ""))
            .mail(Hero.Gift.class, (hero, gift) -> hero.with(gift.item()))
            .keepHistory(Duration.ofDays(14), Duration.ofSeconds(1));
    if (chance.percent(75)) {
      store.allowRemoteTransactions();
    }
    if (inCents) {
      store.migration(
          "cents", json -> json.put("coins", json.get("coins").asLong() * Hero.CENTS), gift -> {});
    }
    return new Shard(node, store.build(), new HashMap<>(), inCents ? Hero.CENTS : 1);
  }

  private void logInOrOut(Shard shard, String key) {
    Profile<Hero> session = shard.seated.remove(key);
    if (session != null) {
      watch(shard.node, "release " + key, session.release(), done -> {});
    } else if (!shard.node.isStateless()) {
      watch(shard.node, "load " + key, shard.heroes.load(key), it -> shard.seated.put(key, it));
    }
  }

  private void loot(Shard shard, String key) {
    UnaryOperator<Hero> loot = hero -> hero.plus(Hero.LOOT * shard.coin, 0);
    Profile<Hero> session = shard.seated.get(key);
    watch(
        shard.node,
        "loot " + key,
        session != null ? session.update(loot) : shard.heroes.shared(key).updateAndSave(loot),
        hero -> {});
  }

  private void trade(Shard shard, String sellerKey, String buyerKey) {
    Participant<Hero> seller = participant(shard, sellerKey);
    Participant<Hero> buyer = participant(shard, buyerKey);
    long price = chance.between(1, 50) * shard.coin;
    String id = "trade-" + trades.size();
    trades.add(id);
    Consumer<Transaction> body =
        tx -> {
          String item = takeItem(tx, seller);
          tx.update(seller, hero -> hero.plus(price, 0));
          tx.update(buyer, hero -> hero.with(item).plus(-price, 0));
        };
    watch(
        shard.node,
        id + " from " + sellerKey + " to " + buyerKey,
        shard.node.escrow().atomic(seller, buyer).id(id).run(body),
        outcome -> {});
  }

  private void mail(Shard shard, String from, String to) {
    Participant<Hero> sender = participant(shard, from);
    Consumer<Transaction> body =
        tx -> tx.send(shard.heroes, to, new Hero.Gift(takeItem(tx, sender)));
    watch(
        shard.node,
        "mail from " + from + " to " + to,
        shard.node.escrow().atomic(sender).run(body),
        outcome -> {});
  }

  private void buy(Shard shard, String key) {
    String id = "receipt-" + receipts.size();
    receipts.add(id);
    watch(
        shard.node,
        id + " for " + key,
        participant(shard, key).redeem(id, hero -> hero.plus(0, 1)),
        outcome -> {});
  }

  private void restore(Shard shard, String key) {
    Instant time = anyPastTime();
    CompletableFuture<Restore<Hero>> planned = shard.heroes.restore(key, time, QUANTITIES);
    CompletableFuture<Outcome> applied =
        planned.thenCompose(
            plan -> {
              requireExpected(plan.conflicts(), EXPECTED_OF_RESTORES);
              return plan.apply();
            });
    watch(
        shard.node,
        "restore " + key + " to " + time,
        applied,
        outcome -> {
          Restore<Hero> plan = planned.join();
          if (outcome instanceof Outcome.Committed) {
            noteRestored(key, Reached.RESTORED_BY_SERVER);
            count(
                Reached.RESTORED_ACROSS_MIGRATION,
                shard.coin > 1
                    && plan.replayed() > 0
                    && plan.checkpoint().orElseThrow().isBefore(deployed));
          }
          count(
              Reached.STALE_PLAN_DECLINED,
              plan.conflicts().isEmpty()
                  && outcome instanceof Outcome.Aborted it
                  && it.reason() == AbortReason.DECLINED);
        });
  }

  private void restoreAsOperator() {
    Node machine = console();
    List<ProfileId> some =
        chance.some(keys, 60).stream().map(key -> new ProfileId(STORE, key)).toList();
    Instant time = Collections.min(List.of(anyPastTime(), machine.server.scheduler().now()));
    Consumer<Restored> results =
        result -> {
          requireExpected(result.conflicts(), EXPECTED_OF_RESTORES);
          if (result.status() == Restored.Status.RESTORED) {
            noteRestored(result.profile().key(), Reached.RESTORED_BY_OPERATOR);
          }
        };
    watch(
        machine,
        "restore " + some + " to " + time,
        adminOn(machine).restore(some, RestoreOptions.to(time, QUANTITIES), results),
        done -> {});
  }

  /** Recent ids are chosen, so that two undos of one transaction often race. */
  private void undo(Shard shard) {
    boolean receipt = chance.percent(30);
    List<String> ids = receipt ? receipts : trades;
    if (ids.isEmpty()) {
      return;
    }
    String id = chance.pick(ids.subList(Math.max(0, ids.size() - 4), ids.size()));
    Node node = chance.percent(30) ? console() : shard.node;
    CompletableFuture<Optional<Undo>> planned;
    if (node.equals(shard.node)) {
      planned =
          receipt ? node.escrow().undoReceipt(id, QUANTITIES) : node.escrow().undo(id, QUANTITIES);
    } else {
      planned =
          receipt ? adminOn(node).undoReceipt(id, QUANTITIES) : adminOn(node).undo(id, QUANTITIES);
    }
    watch(
        node,
        "undo " + id,
        planned.thenCompose(plan -> plan.isEmpty() ? completedFuture(null) : apply(plan.get())),
        outcome -> {
          count(Reached.UNDO_WAS_DUPLICATE, outcome instanceof Outcome.Duplicate);
          count(Reached.UNDONE, outcome instanceof Outcome.Committed);
          if (outcome instanceof Outcome.Committed && !undone.add(id)) {
            world.fail(Violation.Kind.UNEXPECTED_ERROR, id + " was undone twice");
          }
        });
  }

  private CompletableFuture<Outcome> apply(Undo plan) {
    count(Reached.UNDO_HAD_CONFLICT, !plan.conflicts().isEmpty());
    // An item that has come back to its seller is missing from its buyer, and would be hers twice.
    boolean itemMoved =
        plan.conflicts().stream().anyMatch(it -> it.kind() == Conflict.Kind.MISSING);
    requireExpected(
        plan.conflicts().stream()
            .filter(it -> !(itemMoved && it.kind() == Conflict.Kind.INVALID_RESULT))
            .toList(),
        EXPECTED_OF_UNDOS);
    return plan.apply();
  }

  private void replace(Shard shard) {
    if (chance.percent(50)) {
      deploy();
    }
    fleet.close(shard.node);
  }

  private Participant<Hero> participant(Shard shard, String key) {
    Profile<Hero> session = shard.seated.get(key);
    return session != null && session.state() != Profile.State.ENDED
        ? session
        : shard.heroes.shared(key);
  }

  private static String takeItem(Transaction tx, Participant<Hero> from) {
    List<String> items = tx.get(from).items();
    if (items.isEmpty()) {
      tx.abort("nothing to give");
    }
    tx.update(from, Hero::withoutFirst);
    return items.get(0);
  }

  private Instant anyPastTime() {
    Duration elapsed = Duration.between(beginning, world.cluster.time().now()).plusMillis(1);
    return chance.percent(25) ? beforeAllLoot() : beginning.plus(chance.upTo(elapsed));
  }

  private Node console() {
    if (console == null || console.server.isKilled()) {
      console = fleet.startBystander("op");
    }
    return console;
  }

  Admin adminOn(Node node) {
    return Admin.on(node.server.storage())
        .scheduler(node.server.scheduler())
        .random(new SplittableRandom(chance.seed()))
        .timings(world.mix.timings())
        .build();
  }

  private void noteRestored(String key, Reached how) {
    world.tally.count(how);
    count(Reached.RESTORED_TWICE, !restored.add(key));
    count(
        Reached.RESTORED_ONLINE,
        fleet.serving().stream()
            .map(node -> shardOf(node).seated.get(key))
            .anyMatch(it -> it != null && it.state() != Profile.State.ENDED));
  }

  private void count(Reached event, boolean happened) {
    world.tally.count(event, happened ? 1 : 0);
  }

  private void requireExpected(List<Conflict> conflicts, Set<Conflict.Kind> expected) {
    conflicts.stream()
        .filter(conflict -> !expected.contains(conflict.kind()))
        .forEach(conflict -> world.fail(Violation.Kind.UNEXPECTED_ERROR, conflict.toString()));
  }

  private static <R> void watch(
      Node node, String call, CompletableFuture<R> future, Consumer<R> onSuccess) {
    node.watch(
        () -> call,
        future,
        (value, failure) -> {
          if (failure == null) {
            onSuccess.accept(value);
          }
        });
  }
}
