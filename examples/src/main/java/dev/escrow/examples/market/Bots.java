package dev.escrow.examples.market;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.escrow.examples.audit.Census;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Offer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Plays every player at random, through the same actions as a visitor. Each move waits for a
 * census, so the bots can never keep storage too busy to be counted. Thread-safe.
 */
final class Bots implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Bots.class);
  private static final long REST_MILLIS = 700;
  private static final List<String> PITCHES =
      List.of("Barely used.", "One careful owner.", "Fell off a cart.", "Mostly not cursed.");

  private final Market market;
  private final Tally tally;
  private final Stalls stalls;
  private final Random random = new Random();
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private volatile boolean on;

  Bots(Market market, Tally tally, Stalls stalls) {
    this.market = market;
    this.tally = tally;
    this.stalls = stalls;
    thread.scheduleWithFixedDelay(this::turn, REST_MILLIS, REST_MILLIS, MILLISECONDS);
  }

  boolean areOn() {
    return on;
  }

  void turnOn(boolean on) {
    this.on = on;
  }

  private void turn() {
    try {
      if (on) {
        move(tally.next().join()).join();
      }
    } catch (RuntimeException e) {
      LOG.debug("A bot's move was refused, as when its server is down", e);
    }
  }

  private CompletableFuture<Answer> move(Census census) {
    List<String> players = new ArrayList<>(census.players().keySet());
    Collections.shuffle(players, random);
    String player = players.get(0);
    Goods held = census.of(player).player().goods();
    String request = UUID.randomUUID().toString();
    List<Offer> open = stalls.open();
    List<Offer> wanted =
        open.stream()
            .filter(offer -> !offer.seller().equals(player) && offer.price() <= held.coins())
            .toList();
    List<String> unlisted = new ArrayList<>(held.items());
    open.forEach(offer -> unlisted.remove(offer.item()));
    int roll = random.nextInt(10);
    if (roll < 4 && !wanted.isEmpty()) {
      return market.accept(pick(wanted).id(), player);
    }
    // The last stall is left for the visitor.
    if (roll < 5 && !unlisted.isEmpty() && open.size() < Stalls.MOST - 1) {
      return market.offer(player, pick(unlisted), random.nextLong(5, 60), pick(PITCHES));
    }
    if (roll < 6) {
      return market.deposit(request, player, someOf(held));
    }
    if (roll < 7 && !census.guild().equals(Goods.NONE)) {
      return market.withdraw(request, player, someOf(census.guild()));
    }
    return roll < 9
        ? market.mail(request, player, players.get(1), someOf(held), "For you.")
        : market.move(player, pick(Servers.NAMES));
  }

  private Goods someOf(Goods held) {
    return held.items().isEmpty() || random.nextBoolean()
        ? Goods.of(Math.min(held.coins(), random.nextLong(1, 30)))
        : Goods.of(0, pick(held.items()));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
