package dev.escrow.examples.demo;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.examples.audit.World;
import dev.escrow.examples.backend.GameServer;
import dev.escrow.examples.backend.Pause;
import dev.escrow.examples.game.Auctions;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.GuildBank;
import dev.escrow.examples.game.Offer;
import dev.escrow.examples.game.Parcel;
import dev.escrow.examples.game.Player;
import dev.escrow.examples.game.Quoted;
import dev.escrow.examples.game.Sales;
import dev.escrow.examples.game.Shop;
import dev.escrow.examples.game.Swaps;
import dev.escrow.storage.Storage;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The demo's scenes. It blocks on each step, which a game would not. */
final class Story implements AutoCloseable {
  static final World WORLD = cast();

  private static final Goods COIN_PACK = Goods.of(500);
  private static final String COMMITTED = "Committed";
  private static final String DUPLICATE = "Duplicate";

  private final Storage storage;
  private final Narrator narrator;
  private GameServer east;
  private GameServer west;

  Story(Storage storage, Narrator narrator) {
    this.storage = storage;
    this.narrator = narrator;
    this.east = GameServer.start("east", storage);
    this.west = GameServer.start("west", storage);
  }

  private static World cast() {
    Map<String, Goods> starters = new LinkedHashMap<>();
    starters.put("alice", Goods.of(100, "sword", "potion"));
    starters.put("bob", Goods.of(100, "shield"));
    starters.put("carol", Goods.of(20, "ring"));
    return new World(starters);
  }

  /** Plays every scene, and says whether the audit passed. */
  boolean play() {
    List<String> pair = List.of("alice", "bob");
    WORLD.populate(east.game());
    narrator.scene("A sale", pair, this::sale);
    narrator.scene("A double click", pair, this::doubleClick);
    narrator.scene("A buyer who is too poor", List.of("bob", "carol"), this::tooPoor);
    narrator.scene("A three-way swap", WORLD.players(), this::swap);
    narrator.scene("A server dies just before the decision", pair, this::crashBefore);
    narrator.scene("A server dies just after the decision", pair, this::crashAfter);
    narrator.scene("A server switch", List.of("bob"), this::serverSwitch);
    narrator.scene(
        "A guild bank, shared by two servers",
        List.of("alice", "bob", World.GUILD),
        this::guildBank);
    narrator.scene("An auction with an offline seller", WORLD.players(), this::auction);
    narrator.scene("The seller comes back", List.of("carol"), this::sellerReturns);
    narrator.scene("A replayed receipt", pair, this::receipt);
    close();
    narrator.scene("An exploit, and a restore", List.of(), () -> new Incident(narrator).play());
    return narrator.audit(WORLD.total().plus(COIN_PACK));
  }

  private void sale() {
    Offer offer = new Offer("offer-1", "alice", "sword", 30, "");
    narrator.expect(COMMITTED, "bob buys alice's sword for 30", buy(east, offer, "bob"));
  }

  private void doubleClick() {
    Offer offer = new Offer("offer-2", "alice", "potion", 10, "");
    CompletableFuture<Outcome> first = buy(east, offer, "bob");
    CompletableFuture<Outcome> second = buy(east, offer, "bob");
    narrator.expect(COMMITTED, "bob buys alice's potion for 10", first);
    narrator.expect(DUPLICATE, "His second click", second);
  }

  private void tooPoor() {
    Offer offer = new Offer("offer-3", "bob", "shield", 50, "");
    narrator.expect(
        "Aborted(DECLINED)", "carol wants bob's shield for 50", buy(east, offer, "carol"));
  }

  private void swap() {
    List<Swaps.Stake> stakes =
        List.of(
            new Swaps.Stake(on(east, "alice"), Goods.of(15)),
            new Swaps.Stake(on(east, "bob"), Goods.of(0, "shield")),
            new Swaps.Stake(on(east, "carol"), Goods.of(0, "ring")));
    narrator.expect(
        COMMITTED,
        "15 coins, a shield and a ring go round",
        Swaps.passAround(east.game(), "swap-1", stakes));
  }

  private void crashBefore() {
    Offer offer = new Offer("offer-4", "alice", "ring", 25, "");
    narrator.say("bob buys alice's ring for 25. Both drafts are stored, and then east is killed.");
    crash(east, Fault.CRASH_BEFORE, offer, west);
    boolean committed = west.game().escrow().outcome(offer.id()).join().isPresent();
    narrator.say(
        committed
            ? "The sale has committed."
            : "The journal has no winner, so the drafts are dropped.");
    narrator.check(!committed, "a sale committed without a decision");
    east = GameServer.start("east", storage);
  }

  private void crashAfter() {
    Offer offer = new Offer("offer-4", "alice", "ring", 25, "");
    narrator.say(
        "bob tries again on west. The decision is stored, and west is killed before it hears.");
    crash(west, Fault.CRASH_AFTER, offer, east);
    narrator.expect(
        DUPLICATE, "bob never got an answer, so he tries once more", buy(east, offer, "bob"));
    west = GameServer.start("west", storage);
  }

  private void crash(GameServer victim, Fault fault, Offer offer, GameServer survivor) {
    victim.process().storage().next(Step.DECIDE).inject(fault);
    narrator.check(
        victim.unlessKilled(buy(victim, offer, "bob")).isEmpty(), "the server did not die");
    victim.close();
    long start = System.nanoTime();
    on(survivor, "alice");
    on(survivor, "bob");
    narrator.say(
        String.format(
            Locale.ROOT,
            "%s sees %s's beat stand still, and has both players after %.1f s.",
            survivor.name(),
            victim.name(),
            (System.nanoTime() - start) / 1e9));
  }

  private void serverSwitch() {
    Profile<Player> old = on(east, "bob");
    on(west, "bob");
    narrator.say("bob joins west. east saves him and lets go: " + old.ended().join() + ".");
    narrator.expect(
        "Aborted(PROFILE_INACTIVE)",
        "A late click on east tries to spend his sword",
        new GuildBank(east.game(), World.GUILD).deposit("1", old, Goods.of(0, "sword")));
  }

  private void guildBank() {
    GuildBank onEast = new GuildBank(east.game(), World.GUILD);
    GuildBank onWest = new GuildBank(west.game(), World.GUILD);
    CompletableFuture<Outcome> coins = onEast.deposit("2", on(east, "alice"), Goods.of(40));
    CompletableFuture<Outcome> sword = onWest.deposit("2", on(west, "bob"), Goods.of(0, "sword"));
    narrator.expect(COMMITTED, "alice deposits 40 on east", coins);
    narrator.expect(COMMITTED, "At the same time, bob deposits his sword on west", sword);
    narrator.expect(
        COMMITTED,
        "alice takes the sword out",
        onEast.withdraw("3", on(east, "alice"), Goods.of(0, "sword")));
  }

  private void auction() {
    Auctions onEast = new Auctions(east.game(), World.AUCTION_HOUSE);
    Auctions onWest = new Auctions(west.game(), World.AUCTION_HOUSE);
    narrator.expect(
        COMMITTED,
        "carol lists her shield and logs off",
        onEast.open("lot-1", on(east, "carol"), Goods.of(0, "shield")));
    east.lobby().leave("carol").join();
    narrator.expect(COMMITTED, "bob bids 20 on west", onWest.bid("lot-1", on(west, "bob"), 20));
    narrator.expect(COMMITTED, "alice bids 35 on east", onEast.bid("lot-1", on(east, "alice"), 35));
    narrator.expect(COMMITTED, "The auction closes, and pays out by mail", onWest.close("lot-1"));
    awaitMail(on(west, "bob"));
    awaitMail(on(east, "alice"));
  }

  private void sellerReturns() {
    narrator.say("carol joins west, and her mail is opened: " + awaitMail(on(west, "carol")));
  }

  private void receipt() {
    narrator.expect(COMMITTED, "alice buys 500 coins", redeem(on(east, "alice")));
    narrator.expect(DUPLICATE, "The app store sends the receipt again", redeem(on(east, "alice")));
    narrator.expect("Aborted(ID_IN_USE)", "bob tries her receipt", redeem(on(west, "bob")));
  }

  private static CompletableFuture<Outcome> redeem(Profile<Player> buyer) {
    return Shop.grant("receipt-1", buyer, COIN_PACK, () -> {});
  }

  private static CompletableFuture<Outcome> buy(GameServer server, Offer offer, String buyer) {
    return Sales.accept(server.game(), offer, on(server, offer.seller()), on(server, buyer));
  }

  private static Profile<Player> on(GameServer server, String player) {
    return server.lobby().join(player).join();
  }

  /** Mail arrives by itself. The story waits only so that it can show the result. */
  private String awaitMail(Profile<Player> player) {
    for (int waits = 0; waits < 600 && player.get().lastMail().isEmpty(); waits++) {
      Pause.of(Duration.ofMillis(50));
    }
    Optional<Parcel> mail = player.get().lastMail();
    narrator.check(mail.isPresent(), player.key() + "'s mail never came");
    return mail.map(parcel -> Quoted.of(parcel.note())).orElse("nothing");
  }

  @Override
  public void close() {
    try {
      east.close();
    } finally {
      west.close();
    }
  }
}
