package dev.escrow.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.EscrowBuilder;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.StoreBuilder;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Finding;
import dev.escrow.admin.Imported;
import dev.escrow.admin.Overwrite;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Value;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A small game in virtual time, and an operator with a connection that can fail. */
final class World {
  record Player(long coins, List<String> items) {
    Player plus(long more) {
      return new Player(coins + more, items);
    }

    Player with(String item) {
      return new Player(coins, Stream.concat(items.stream(), Stream.of(item)).toList());
    }

    Player without(String item) {
      return new Player(coins, items.stream().filter(it -> !it.equals(item)).toList());
    }
  }

  record Gift(String item) {}

  record Game(TestServer server, ProfileStore<Player> players) {
    Profile<Player> load(String key, String... owners) {
      return (owners.length == 0 ? players.load(key) : players.load(key, Set.of(owners))).join();
    }

    /** Loads, changes and releases. */
    void save(String key, UnaryOperator<Player> change, String... owners) {
      Profile<Player> profile = load(key, owners);
      profile.update(change).join();
      profile.release().join();
    }

    Player saved(String key) {
      return players.view(key).join().orElseThrow().value();
    }

    CompletableFuture<Outcome> sell(
        String id, Participant<Player> seller, Participant<Player> buyer, String item) {
      return server
          .escrow()
          .atomic(seller, buyer)
          .id(id)
          .memo("memo of " + id)
          .run(
              tx -> {
                tx.update(seller, it -> it.without(item).plus(30));
                tx.update(buyer, it -> it.with(item).plus(-30));
              });
    }

    /** A sale between two profiles that nobody has loaded. */
    Outcome sell(String id, String seller, String buyer) {
      return sell(id, players.shared(seller), players.shared(buyer), "gem").join();
    }
  }

  record Operator(TestServer machine, Admin admin) {}

  /** An item that no player accepts by mail. */
  static final String REFUSED = "anvil";

  final TestCluster cluster;
  final Game game;
  final Operator operator;
  final Admin admin;
  private long nextOperatorSeed;

  World() {
    this(6);
  }

  /** Two tables that exchange exports need different seeds, or their tokens would be the same. */
  World(long seed) {
    nextOperatorSeed = seed * 1_000;
    cluster = TestCluster.withSeed(seed);
    game = start("game");
    operator = operator();
    admin = operator.admin;
  }

  Game start(String name) {
    return start(name, builder -> {});
  }

  Game start(String name, Consumer<EscrowBuilder> settings) {
    TestServer server = cluster.start(name, settings);
    return new Game(server, store(server, "players").mail(Gift.class, World::receive).build());
  }

  static StoreBuilder<Player> store(TestServer server, String name) {
    return server.escrow().store(name, Player.class).template(new Player(100, List.of()));
  }

  private static Player receive(Player player, Gift gift) {
    if (gift.item().equals(REFUSED)) {
      throw new IllegalStateException("no room");
    }
    return player.with(gift.item());
  }

  /** Mails an item, and lets the sender finish. */
  void mail(String key, String id, String item) {
    game.players.send(key, id, new Gift(item)).join();
    pass(Duration.ofSeconds(1));
  }

  /** Logs a player in for long enough to claim her mail. */
  void visit(String key) {
    Profile<Player> profile = game.load(key);
    pass(Duration.ofSeconds(2));
    profile.release().join();
  }

  List<String> waitingMail(String key) {
    return admin.show(id(key)).join().orElseThrow().mail();
  }

  /** Overwrites one field of a head, as a slip in the database's console would. */
  void damage(String key, String field) {
    damage(items("profile#players#" + key, "head").get(0), field);
  }

  void damage(Item item, String field) {
    Map<String, Value> fields = new HashMap<>(item.fields());
    fields.put(field, new Value.Text("junk"));
    Item damaged = new Item(item.key(), item.version(), fields);
    cluster.table().write(damaged, Condition.exactly(item.version()));
  }

  /** An export after a change to its first profile. */
  static String edit(String export, Consumer<ObjectNode> change) {
    try {
      JsonNode file = new ObjectMapper().readTree(export);
      change.accept((ObjectNode) file.at("/profiles/0"));
      return file.toString();
    } catch (IOException malformed) {
      throw new UncheckedIOException(malformed);
    }
  }

  static Callable<InputStream> file(String json) {
    return () -> new ByteArrayInputStream(json.getBytes(UTF_8));
  }

  List<Imported> importing(String json, Overwrite overwrite) {
    List<Imported> results = new ArrayList<>();
    admin.importFrom(file(json), overwrite, results::add).join();
    return results;
  }

  Operator operator() {
    TestServer machine = cluster.start("operator");
    return new Operator(
        machine,
        Admin.on(machine.storage())
            .scheduler(machine.scheduler())
            .random(new SplittableRandom(nextOperatorSeed++))
            .build());
  }

  static ProfileId id(String key) {
    return new ProfileId("players", key);
  }

  /** Text that does not compress, so a profile with it needs chunks. */
  static String noise(int bytes, long seed) {
    byte[] bits = new byte[bytes * 3 / 4];
    new SplittableRandom(seed).nextBytes(bits);
    return Base64.getEncoder().encodeToString(bits);
  }

  void pass(Duration time) {
    cluster.time().advance(time);
  }

  /** Lets the call that a fault was armed for be made, and arrive if it will. */
  void reach(Injection fault) {
    cluster.time().await(fault.firstHit());
    pass(Duration.ofMillis(20));
  }

  /** A server sells a sword, and dies at the decision, leaving both profiles locked and pending. */
  void crashInSale(Fault crash, String id, String seller, String buyer) {
    Game doomed = start("doomed");
    Profile<Player> selling = doomed.load(seller);
    Profile<Player> buying = doomed.load(buyer);
    Injection fault = doomed.server.storage().next(Step.DECIDE).inject(crash);
    doomed.sell(id, selling, buying, "sword");
    reach(fault);
    doomed.server.kill();
  }

  /** Every item but the beats, which move by themselves. */
  List<Item> table() {
    return cluster.table().items().stream().filter(it -> !it.key().sort().equals("beat")).toList();
  }

  /** The table without its tombstones, each of which must hold nothing but its key and a time. */
  List<Item> tableButTombstones() {
    return table().stream()
        .filter(
            it ->
                !it.fields().containsKey("tombstone")
                    || !Set.of("format", "tombstone", "forced", "stamps")
                        .containsAll(it.fields().keySet()))
        .toList();
  }

  List<Item> items(String partitionPrefix, String sortPrefix) {
    return cluster.table().items().stream()
        .filter(it -> it.key().partition().startsWith(partitionPrefix))
        .filter(it -> it.key().sort().startsWith(sortPrefix))
        .toList();
  }

  List<Finding.Kind> check() {
    List<Finding.Kind> found = new ArrayList<>();
    admin.check(finding -> found.add(finding.kind())).join();
    return found;
  }

  List<String> historyIds(String key) {
    return admin.history(id(key), 1000, null).join().entries().stream()
        .map(entry -> entry.id().orElse("(erased)"))
        .toList();
  }

  String export(String key) {
    return written(out -> admin.export(id(key), out));
  }

  static String written(Function<OutputStream, CompletableFuture<Long>> export) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    export.apply(out).join();
    return out.toString(UTF_8);
  }

  List<Imported.Status> importText(String json, boolean overwrite) {
    return importBytes(json.getBytes(UTF_8), overwrite);
  }

  List<Imported.Status> importBytes(byte[] file, boolean overwrite) {
    List<Imported.Status> results = new ArrayList<>();
    admin
        .importFrom(() -> new ByteArrayInputStream(file), overwrite, it -> results.add(it.status()))
        .join();
    return results;
  }

  /** Makes a new operator's call of this number suffer; says whether there was such a call. */
  boolean interrupt(int call, Fault fault, Function<Admin, CompletableFuture<?>> work) {
    Operator unlucky = operator();
    Injection injection = unlucky.machine.storage().next(Step.values()).skip(call).inject(fault);
    CompletableFuture<?> result = work.apply(unlucky.admin);
    cluster.time().runUntil(() -> result.isDone() || unlucky.machine.isKilled());
    if (!unlucky.machine.isKilled()) {
      result.join();
    }
    pass(Duration.ofMillis(100));
    return injection.hits() > 0;
  }
}
