package dev.escrow.examples.market;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.examples.audit.Auditor;
import dev.escrow.examples.audit.Census;
import dev.escrow.examples.audit.World;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.GuildBank;
import dev.escrow.examples.game.Offer;
import dev.escrow.examples.game.Parcel;
import dev.escrow.examples.game.Player;
import dev.escrow.examples.game.Post;
import dev.escrow.examples.game.Sales;
import dev.escrow.storage.Storage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/**
 * Everything that a visitor can do and see. Thread-safe; only opening, closing and reading a
 * history block.
 *
 * <p>An action throws {@link IllegalArgumentException} if it can never be taken, and throws or
 * fails with {@link Refusal} if it cannot be taken now. A request id makes a repeat harmless.
 */
public final class Market implements AutoCloseable {
  private static final World WORLD = cast();
  private static final Pattern REQUEST_ID = Pattern.compile("[A-Za-z0-9-]{1,64}");

  private final Feed feed = new Feed();
  private final Ledger ledger;
  private final Stalls stalls;
  private final Servers servers;
  private final Saboteur saboteur;
  private final Desk desk;
  private final Exploits exploits;
  private final Tally tally;
  private final Bots bots;

  /** Opens a market in an empty storage. */
  public Market(Storage storage) {
    ledger = new Ledger(storage);
    stalls = new Stalls(ledger);
    servers = new Servers(storage, WORLD, feed);
    saboteur = new Saboteur(servers);
    desk = new Desk(servers, feed, ledger, saboteur);
    exploits = new Exploits(servers, feed);
    tally = new Tally(new Auditor(storage, WORLD), stalls::review);
    bots = new Bots(this, tally, stalls);
    offer("bob", "oak shield", 30, "One dent. It has a story.").join();
    offer("carol", "ruby ring", 45, "Glows near dragons.").join();
    offer("dave", "yew bow", 60, "Arrows not included.").join();
  }

  private static World cast() {
    Map<String, Goods> starters = new LinkedHashMap<>();
    starters.put("alice", Goods.of(250, "iron sword", "red potion"));
    starters.put("bob", Goods.of(120, "oak shield", "old scroll"));
    starters.put("carol", Goods.of(180, "ruby ring", "moon gem"));
    starters.put("dave", Goods.of(90, "yew bow", "brass key"));
    starters.put("erin", Goods.of(320, "gold crown", "blue potion"));
    starters.put("frank", Goods.of(40, "elf sword", "sun gem"));
    return new World(starters);
  }

  /** Puts an item on offer. It stays with the seller, and the offer goes if the item does. */
  public CompletableFuture<Answer> offer(String seller, String item, long price, String note) {
    Offer offer = new Offer("offer/" + UUID.randomUUID(), player(seller), item, price, note);
    return tally
        .next()
        .thenApply(
            census -> {
              stalls.add(offer, census);
              return new Answer(true, "The " + item + " is on offer.");
            });
  }

  /** Buys an offer, on the buyer's server. A seller on the other one lends it the profile. */
  public CompletableFuture<Answer> accept(String offerId, String buyer) {
    Offer offer = stalls.get(offerId);
    return desk.trade(
        new Order(
            "%s buys %s's %s for %s"
                .formatted(player(buyer), offer.seller(), offer.item(), offer.price()),
            offer.id(),
            List.of(buyer, offer.seller()),
            List.of(),
            (game, session) ->
                Sales.accept(game, offer, game.players().existing(offer.seller()), session)));
  }

  /** Puts goods in the guild bank. */
  public CompletableFuture<Answer> deposit(String request, String member, Goods goods) {
    return alone(
        member,
        "deposits " + inWords(goods),
        GuildBank.idOf(member, requestId(request)),
        List.of(Subject.guild()),
        (game, session) -> new GuildBank(game, World.GUILD).deposit(request, session, goods));
  }

  /** Takes goods out of the guild bank. */
  public CompletableFuture<Answer> withdraw(String request, String member, Goods goods) {
    return alone(
        member,
        "withdraws " + inWords(goods),
        GuildBank.idOf(member, requestId(request)),
        List.of(Subject.guild()),
        (game, session) -> new GuildBank(game, World.GUILD).withdraw(request, session, goods));
  }

  /** Mails goods to a player on either server. */
  public CompletableFuture<Answer> mail(
      String request, String sender, String recipient, Goods goods, String note) {
    Parcel parcel = new Parcel(sender, note, goods);
    return alone(
        sender,
        "mails " + inWords(goods) + " to " + player(recipient),
        Post.idOf(sender, requestId(request)),
        List.of(Subject.inbox(recipient), Subject.player(recipient)),
        (game, session) ->
            Post.send(game, request, session, recipient, parcel.contents(), parcel.note()));
  }

  /** Moves a player to this server. */
  public CompletableFuture<Answer> move(String player, String server) {
    servers.named(server);
    return desk.move(player(player), server);
  }

  /** Runs a bug that gives the player a fake item, outside any transaction. */
  public CompletableFuture<Answer> exploit(String player) {
    player(player);
    if (Fakes.in(tally.latest().census().total()).items().size() >= Fakes.MOST) {
      throw new Refusal("There are already " + Fakes.MOST + " fakes in the market.");
    }
    return desk.inTurn(() -> exploits.run(player));
  }

  /** Takes the player back to before the exploit, and replays every trade since. */
  public CompletableFuture<Answer> restore(String player) {
    player(player);
    return desk.inTurn(() -> exploits.restore(player));
  }

  /** Kills a server now, unless one is already down. */
  public CompletableFuture<Answer> kill(String server) {
    servers.named(server);
    if (!servers.takeKillPermit()) {
      throw new Refusal("One kill at a time. Try again in a moment.");
    }
    servers.named(server).server().process().kill();
    return done(server + " is dead.");
  }

  /** Chooses what goes wrong in the next trade that writes. */
  public CompletableFuture<Answer> sabotage(Sabotage next) {
    saboteur.arm(next);
    return done(next == Sabotage.NONE ? "Nothing will go wrong." : "Armed. Now make a trade.");
  }

  /** Starts or stops the bots. */
  public CompletableFuture<Answer> bots(boolean on) {
    bots.turnOn(on);
    return done(on ? "The bots are trading." : "The bots have stopped.");
  }

  /** Slows the servers' storage calls enough to watch them, or stops doing so. */
  public CompletableFuture<Answer> slow(boolean on) {
    servers.setSlow(on);
    return done(on ? "Storage calls are slowed." : "Storage calls run at full speed.");
  }

  /** The market now. Every coin and item in it comes from one census of storage. */
  public MarketState state() {
    Tally.Reading reading = tally.latest();
    Census census = reading.census();
    List<MarketState.Trader> players = new ArrayList<>();
    census
        .players()
        .forEach(
            (name, account) ->
                players.add(
                    new MarketState.Trader(
                        name,
                        account.holder().map(Servers::nameIn).orElse(null),
                        account.player().goods(),
                        account.inbox(),
                        account.player().lastMail().orElse(null))));
    Goods total = census.total();
    Goods fakes = Fakes.in(total);
    return new MarketState(
        new MarketState.Totals(
            total.coins(),
            total.items().size() - fakes.items().size(),
            fakes.items().size(),
            reading.number(),
            reading.age().toMillis(),
            census.differencesFrom(WORLD.total().plus(fakes))),
        servers.states(),
        players,
        census.guild(),
        stalls.all(),
        feed.traces(),
        saboteur.armed(),
        bots.areOn(),
        servers.isSlow());
  }

  /** What the player's latest transactions moved, newest first, from the ledger. This blocks. */
  public List<Movement> history(String player) {
    return ledger.historyOf(player(player));
  }

  private CompletableFuture<Answer> alone(
      String player,
      String deed,
      String id,
      List<Subject> others,
      BiFunction<Game, Profile<Player>, CompletableFuture<Outcome>> trade) {
    return desk.trade(new Order(player(player) + " " + deed, id, List.of(player), others, trade));
  }

  private static String player(String name) {
    if (!WORLD.starters().containsKey(name)) {
      throw new IllegalArgumentException("there is no such player");
    }
    return name;
  }

  private static String requestId(String request) {
    if (!REQUEST_ID.matcher(request).matches()) {
      throw new IllegalArgumentException("a request id is 1 to 64 letters, digits and dashes");
    }
    return request;
  }

  private static String inWords(Goods goods) {
    if (goods.equals(Goods.NONE)) {
      throw new IllegalArgumentException("choose some coins or an item");
    }
    if (!WORLD.total().plus(Fakes.in(goods)).covers(new Goods(0, goods.items()))) {
      throw new IllegalArgumentException("there is no such item");
    }
    return goods.inWords();
  }

  private static CompletableFuture<Answer> done(String message) {
    return completedFuture(new Answer(true, message));
  }

  @Override
  public void close() {
    bots.close();
    desk.close();
    servers.close();
    tally.close();
  }
}
