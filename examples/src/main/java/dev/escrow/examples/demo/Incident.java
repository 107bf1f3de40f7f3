package dev.escrow.examples.demo;

import dev.escrow.Change;
import dev.escrow.Conflict;
import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.SharedProfile;
import dev.escrow.admin.Admin;
import dev.escrow.admin.RestoreOptions;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Offer;
import dev.escrow.examples.game.Player;
import dev.escrow.examples.game.Post;
import dev.escrow.examples.game.Sales;
import dev.escrow.examples.game.Shop;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * The scene in which an exploit inflates every player's coins, they play on for an hour, and all
 * are restored. It has a table of its own, in virtual time, so that the hour takes moments.
 */
final class Incident {
  private static final int PLAYERS = 500;
  private static final int ACTIONS = 1_200;
  private static final long PURSE = 100;
  private static final Goods LOOT = Goods.of(1_000_000);
  private static final Goods PACK = Goods.of(500);
  private static final String COINS = "/goods/coins";

  private final Narrator narrator;
  private final TestCluster cluster = TestCluster.withSeed(1);
  private final SplittableRandom random = new SplittableRandom(1);
  private final List<ProfileId> everyone =
      IntStream.range(0, PLAYERS).mapToObj(it -> new ProfileId("players", "player-" + it)).toList();
  private final Game game;
  private final Admin admin;
  private int trades;
  private int parcels;
  private int purchases;

  Incident(Narrator narrator) {
    this.narrator = narrator;
    this.game = Game.on(cluster.start("east").escrow());
    TestServer console = cluster.start("operator");
    this.admin =
        Admin.on(console.storage()).scheduler(console.scheduler()).random(random.split()).build();
  }

  void play() {
    everyone.forEach(id -> give(id, Goods.of(PURSE, "sword of " + id.key())));
    cluster.time().advance(Duration.ofMinutes(1));
    Instant beforeTheExploit = cluster.time().now();
    cluster.time().advance(Duration.ofMinutes(1));

    everyone.forEach(id -> give(id, LOOT));
    narrator.say(
        "In another world, in virtual time, a bug gives 500 players a million coins each.");
    for (int action = 0; action < ACTIONS; action++) {
      act("action-" + action);
      cluster.time().advance(Duration.ofHours(1).dividedBy(ACTIONS));
    }
    everyone.forEach(id -> handleOf(id).claimMail().join());
    say(
        "In the next hour they make %d trades, send %d parcels and buy %d packs of coins.",
        trades, parcels, purchases);

    List<Conflict> conflicts = new ArrayList<>();
    RestoreOptions options = RestoreOptions.to(beforeTheExploit, COINS).acceptingConflicts();
    admin
        .restore(
            everyone,
            options,
            result -> {
              narrator.check(!result.refused(), result.profile() + " was not restored");
              conflicts.addAll(result.conflicts());
            })
        .join();
    say(
        "All are restored. %d payments were of coins that should never have existed, such as:",
        conflicts.size());
    conflicts.stream().limit(2).forEach(this::describe);
    audit(conflicts.stream().mapToLong(Incident::amountOf).sum());
  }

  private void act(String id) {
    int index = random.nextInt(PLAYERS);
    SharedProfile<Player> player = handleOf(everyone.get(index));
    SharedProfile<Player> other =
        handleOf(everyone.get((index + random.nextInt(1, PLAYERS)) % PLAYERS));
    player.claimMail().join();
    List<String> items = goodsOf(player.id()).items();
    int choice = random.nextInt(20);
    if (items.isEmpty() || choice < 2) {
      purchases += applied(Shop.grant(id, player, PACK, () -> {}));
    } else if (choice < 6) {
      parcels += applied(Post.send(game, id, player, other.key(), Goods.of(0, items.get(0)), ""));
    } else {
      Offer offer = new Offer(id, player.key(), items.get(0), choice == 19 ? 50_000 : 10, "");
      trades += applied(Sales.accept(game, offer, player, other));
    }
  }

  private void describe(Conflict conflict) {
    say(
        "  %s paid %s %,d coins in %s.",
        conflict.profile().key(),
        conflict.counterparties().get(0).key(),
        amountOf(conflict),
        conflict.transaction().orElseThrow());
  }

  private void audit(long traced) {
    List<Goods> all = everyone.stream().map(this::goodsOf).toList();
    List<String> items = all.stream().flatMap(goods -> goods.items().stream()).toList();
    long coins = all.stream().mapToLong(Goods::coins).sum();
    long honest = PLAYERS * PURSE + purchases * PACK.coins();
    say(
        "Found: %d swords, %d of them different, and %,d coins.",
        items.size(), Set.copyOf(items).size(), coins);
    say(
        "Of those, %,d were given out or bought, and the conflicts name who got %,d.",
        honest, traced);
    narrator.check(
        items.size() == PLAYERS && Set.copyOf(items).size() == PLAYERS,
        "a sword was duplicated or lost");
    narrator.check(coins == honest + traced, "some coins are not accounted for");
  }

  private static long amountOf(Conflict conflict) {
    Change payment = conflict.change().orElseThrow();
    return Long.parseLong(payment.before().orElseThrow())
        - Long.parseLong(payment.after().orElseThrow());
  }

  private static int applied(CompletableFuture<Outcome> outcome) {
    return outcome.join().applied() ? 1 : 0;
  }

  private void give(ProfileId id, Goods goods) {
    handleOf(id).updateAndSave(player -> player.plus(goods)).join();
  }

  private SharedProfile<Player> handleOf(ProfileId id) {
    return game.players().shared(id.key());
  }

  private Goods goodsOf(ProfileId id) {
    return game.players().view(id.key()).join().orElseThrow().value().goods();
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void say(String format, Object... values) {
    narrator.say(String.format(Locale.ROOT, format, values));
  }
}
