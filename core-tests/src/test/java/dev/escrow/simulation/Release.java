package dev.escrow.simulation;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.StoreBuilder;
import dev.escrow.simulation.model.Goods;
import dev.escrow.simulation.model.Letter;
import dev.escrow.simulation.model.Model;
import dev.escrow.simulation.model.Wallet;
import java.util.List;
import java.util.function.Consumer;

/**
 * A version of the game: the classes that it stores, and its migrations. Each class converts to the
 * model's, which counts in whole coins. So a migration that runs twice, or not at all, gives a
 * value that no function made.
 */
enum Release {
  FIRST(FirstWallet.class, FirstLetter.class),

  /** Adds gems, by a compatible migration. */
  GEMS(GemWallet.class, GemLetter.class),

  /** Counts in cents and gives each item a grade, by a plain migration. */
  CENTS(CentWallet.class, CentLetter.class);

  private static final int CENTS_PER_COIN = 100;
  private static final int GRADES = 7;

  /** A profile, in the class of some release. */
  interface StoredWallet {
    int stamp();

    long coins();

    Wallet toModel(Model model);
  }

  /** A message, in the class of some release. */
  interface StoredLetter {
    Letter toModel();
  }

  record FirstWallet(int stamp, long coins, List<Integer> items, String ballast)
      implements StoredWallet {
    /** It cannot see gems, so the model assumes that Escrow carries them along unchanged. */
    @Override
    public Wallet toModel(Model model) {
      return new Wallet(stamp, coins, model.gemsAt(stamp), items, ballast);
    }
  }

  record FirstLetter(int number, long coins, List<Integer> items) implements StoredLetter {
    @Override
    public Letter toModel() {
      return new Letter(number, new Goods(coins, 0, items));
    }
  }

  record GemWallet(int stamp, long coins, List<Integer> items, String ballast, long gems)
      implements StoredWallet {
    @Override
    public Wallet toModel(Model model) {
      return new Wallet(stamp, coins, gems, items, ballast);
    }
  }

  record GemLetter(int number, long coins, List<Integer> items, long gems) implements StoredLetter {
    @Override
    public Letter toModel() {
      return new Letter(number, new Goods(coins, gems, items));
    }
  }

  record GradedItem(int id, int grade) {}

  record CentWallet(int stamp, long coins, List<GradedItem> items, String ballast, long gems)
      implements StoredWallet {
    @Override
    public Wallet toModel(Model model) {
      return new Wallet(stamp, inCoins(coins), gems, ungraded(items), ballast);
    }
  }

  record CentLetter(int number, long coins, List<GradedItem> items, long gems)
      implements StoredLetter {
    @Override
    public Letter toModel() {
      return new Letter(number, new Goods(inCoins(coins), gems, ungraded(items)));
    }
  }

  final Class<StoredWallet> walletClass;
  final Class<StoredLetter> letterClass;

  @SuppressWarnings("unchecked") // A server stores only what its own release has made.
  Release(Class<? extends StoredWallet> walletClass, Class<? extends StoredLetter> letterClass) {
    this.walletClass = (Class<StoredWallet>) walletClass;
    this.letterClass = (Class<StoredLetter>) letterClass;
  }

  /** The release whose classes fit data that has had this many migrations. */
  static Release withMigrations(int count) {
    return values()[count];
  }

  /** The next release, or this one if it is the last. */
  Release next() {
    return this == FIRST ? GEMS : CENTS;
  }

  boolean isOlderThan(Release other) {
    return compareTo(other) < 0;
  }

  /** The part of the goods that this release has classes for. */
  Goods knownPartOf(Goods goods) {
    return this == FIRST ? goods.withoutGems() : goods;
  }

  StoredWallet toStored(Wallet it) {
    return switch (this) {
      case FIRST -> new FirstWallet(it.stamp(), it.coins(), it.items(), it.ballast());
      case GEMS -> new GemWallet(it.stamp(), it.coins(), it.items(), it.ballast(), it.gems());
      case CENTS ->
          new CentWallet(
              it.stamp(), it.coins() * CENTS_PER_COIN, graded(it.items()), it.ballast(), it.gems());
    };
  }

  StoredLetter toStored(Letter letter) {
    Goods it = letter.goods();
    return switch (this) {
      case FIRST -> new FirstLetter(letter.number(), it.coins(), it.items());
      case GEMS -> new GemLetter(letter.number(), it.coins(), it.items(), it.gems());
      case CENTS ->
          new CentLetter(
              letter.number(), it.coins() * CENTS_PER_COIN, graded(it.items()), it.gems());
    };
  }

  /** Adds this release's migrations to a store. */
  void declareMigrations(StoreBuilder<?> store, Tally tally) {
    if (!isOlderThan(GEMS)) {
      Consumer<ObjectNode> addGems = json -> json.put("gems", 0);
      store.compatibleMigration(
          "gems",
          addGems.andThen(json -> tally.count(Tally.Path.MIGRATED_COMPATIBLY)),
          addGems.andThen(json -> tally.count(Tally.Path.MAIL_MIGRATED_COMPATIBLY)));
    }
    if (!isOlderThan(CENTS)) {
      Consumer<ObjectNode> toCents = Release::toCents;
      store.migration(
          "cents",
          toCents.andThen(json -> tally.count(Tally.Path.MIGRATED)),
          toCents.andThen(json -> tally.count(Tally.Path.MAIL_MIGRATED)));
    }
  }

  private static void toCents(ObjectNode json) {
    json.put("coins", json.required("coins").asLong() * CENTS_PER_COIN);
    ArrayNode items = json.arrayNode();
    json.required("items")
        .forEach(id -> items.addObject().put("id", id.asInt()).put("grade", id.asInt() % GRADES));
    json.set("items", items);
  }

  /** Odd cents become a value that no function makes. */
  private static long inCoins(long cents) {
    return cents % CENTS_PER_COIN == 0 ? cents / CENTS_PER_COIN : Long.MIN_VALUE;
  }

  private static List<GradedItem> graded(List<Integer> ids) {
    return ids.stream().map(id -> new GradedItem(id, id % GRADES)).toList();
  }

  /** An item with the wrong grade becomes one that no function makes. */
  private static List<Integer> ungraded(List<GradedItem> items) {
    return items.stream().map(it -> it.grade == it.id % GRADES ? it.id : -it.id).toList();
  }
}
