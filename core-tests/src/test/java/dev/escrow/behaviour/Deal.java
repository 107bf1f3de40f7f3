package dev.escrow.behaviour;

import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.Profile;
import dev.escrow.Scheduler;
import dev.escrow.SharedProfile;
import dev.escrow.Transaction;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One exchange from load to release, under one id, and the only two states it may leave.
 *
 * @param cast who plays it
 * @param script plays it on a server, and reports the outcome as soon as it is told
 */
record Deal(
    String name,
    Map<String, Player> before,
    Map<String, Player> after,
    Cast cast,
    BiConsumer<Game, Consumer<Outcome>> script) {
  /**
   * The servers of a deal.
   *
   * @param stateless whether the one that runs the script is
   * @param online the players who are in sessions on another, the lender
   * @param lenderSuffers whether faults strike the lender, and not the one that runs the script
   */
  record Cast(boolean stateless, List<String> online, boolean lenderSuffers) {
    static final Cast SERVER = new Cast(false, List.of(), false);
    static final Cast HANDLER = new Cast(true, List.of(), false);
  }

  private static final String ID = "offer-17";

  Deal(
      String name,
      Map<String, Player> before,
      Map<String, Player> after,
      BiConsumer<Game, Consumer<Outcome>> script) {
    this(name, before, after, Cast.SERVER, script);
  }

  static List<Deal> all() {
    return Stream.of(local(), stateless(), remote()).flatMap(List::stream).toList();
  }

  static List<Deal> stateless() {
    Set<String> all = Set.of("alice", "bob", "carol");
    String relic = Player.noise(2, 120_000);
    return Stream.of(
            sale("stateless", Player.of(10, "sword"), Player.of(50), "sword", all),
            sale("stateless, no delta", Player.of(10, relic), Player.of(50), relic, all),
            swap("stateless, three", all),
            receipt("stateless receipt", all),
            listing("stateless deletion", all))
        .map(deal -> deal.playedBy(Cast.HANDLER))
        .toList();
  }

  static List<Deal> remote() {
    List<String> bob = List.of("bob");
    Player seller = Player.of(10, "sword");
    return List.of(
        sale("remote", seller, Player.of(50), "sword", Set.of("bob"))
            .playedBy(new Cast(false, bob, false)),
        sale("remote, at the lender", seller, Player.of(50), "sword", Set.of("bob"))
            .playedBy(new Cast(false, bob, true)),
        sale("stateless, both remote", seller, Player.of(50), "sword", Set.of("alice", "bob"))
            .playedBy(new Cast(true, List.of("alice", "bob"), false)));
  }

  private Deal playedBy(Cast other) {
    return new Deal(name, before, after, other, script);
  }

  private static List<Deal> local() {
    String hoard = Player.noise(1, 8_000);
    String relic = Player.noise(2, 120_000);
    return List.of(
        sale("two sessions", Player.of(10, "sword"), Player.of(50), "sword", Set.of()),
        sale("session and shared", Player.of(10, "sword"), Player.of(50), "sword", Set.of("bob")),
        sale("two shared", Player.of(10, "sword"), Player.of(50), "sword", Set.of("alice", "bob")),
        sale("snapshots", Player.of(10, hoard, "sword"), Player.of(50, hoard), "sword", Set.of()),
        sale("no delta", Player.of(10, relic), Player.of(50, hoard), relic, Set.of()),
        sale("no delta, shared", Player.of(10, relic), Player.of(50), relic, Set.of("bob")),
        swap("three sessions", Set.of()),
        swap("three, one shared", Set.of("bob")),
        listing("deletion", Set.of("listing")),
        receipt("receipt", Set.of()),
        receipt("receipt, shared", Set.of("alice")),
        mail("mail, claimed on load", false),
        mail("mail, claimed online", true));
  }

  private static Deal sale(
      String name, Player seller, Player buyer, String item, Set<String> shared) {
    return trade(
        name,
        Map.of("alice", seller, "bob", buyer),
        Map.of("alice", p -> p.without(item).plus(30), "bob", p -> p.with(item).plus(-30)),
        shared);
  }

  private static Deal swap(String name, Set<String> shared) {
    return trade(
        name,
        Map.of(
            "alice", Player.of(10, "axe"),
            "bob", Player.of(20, "bow"),
            "carol", Player.of(30, "cap")),
        Map.of(
            "alice", p -> p.without("axe").with("cap").plus(-3),
            "bob", p -> p.without("bow").with("axe").plus(1),
            "carol", p -> p.without("cap").with("bow").plus(2)),
        shared);
  }

  private static Deal trade(
      String name,
      Map<String, Player> before,
      Map<String, UnaryOperator<Player>> changes,
      Set<String> shared) {
    Map<String, Player> after = new HashMap<>(before);
    after.replaceAll((key, value) -> changes.get(key).apply(value));
    return new Deal(
        name,
        before,
        after,
        (game, told) -> {
          List<Participant<Player>> parties = join(game, before.keySet(), shared);
          Consumer<Transaction> body =
              tx -> parties.forEach(p -> tx.update(p, changes.get(p.key())));
          told.accept(game.escrow().atomic(parties).id(ID).run(body).join());
          leave(parties);
        });
  }

  /** The sale deletes the listing, so a later load of it finds the template. */
  private static Deal listing(String name, Set<String> shared) {
    return new Deal(
        name,
        Map.of("bob", Player.of(50), "listing", Player.of(0, "sword")),
        Map.of("bob", Player.of(20, "sword"), "listing", Player.NEW),
        (game, told) -> {
          List<Participant<Player>> buyer = join(game, Set.of("bob"), shared);
          SharedProfile<Player> listing = game.shared("listing");
          Consumer<Transaction> body =
              tx -> {
                tx.update(buyer.get(0), p -> p.with("sword").plus(-30));
                tx.delete(listing);
              };
          told.accept(game.escrow().atomic(buyer.get(0), listing).id(ID).run(body).join());
          leave(buyer);
        });
  }

  private static Deal receipt(String name, Set<String> shared) {
    return new Deal(
        name,
        Map.of("alice", Player.of(10)),
        Map.of("alice", Player.of(510)),
        (game, told) -> {
          List<Participant<Player>> buyer = join(game, Set.of("alice"), shared);
          told.accept(buyer.get(0).redeem(ID, p -> p.plus(500)).join());
          leave(buyer);
        });
  }

  private static Deal mail(String name, boolean online) {
    return new Deal(
        name,
        Map.of("alice", Player.of(50), "bob", Player.of(10)),
        Map.of("alice", Player.of(20), "bob", Player.of(40)),
        (game, told) -> {
          Profile<Player> alice = game.load("alice");
          Profile<Player> early = online ? game.load("bob") : null;
          told.accept(game.mail(alice, "bob", ID).join());
          Profile<Player> bob = online ? early : game.load("bob");
          linger(game.server().scheduler());
          leave(List.of(alice, bob));
        });
  }

  private static void linger(Scheduler scheduler) {
    CompletableFuture<Void> later = new CompletableFuture<>();
    scheduler.schedule(Duration.ofMillis(700), () -> later.complete(null));
    scheduler.beforeBlockingOn(later);
  }

  private static List<Participant<Player>> join(Game game, Set<String> keys, Set<String> shared) {
    return keys.stream()
        .sorted()
        .<Participant<Player>>map(key -> shared.contains(key) ? game.shared(key) : game.load(key))
        .toList();
  }

  private static void leave(List<Participant<Player>> parties) {
    for (Participant<Player> party : parties) {
      if (party instanceof Profile<Player> session) {
        session.release().join();
      }
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
