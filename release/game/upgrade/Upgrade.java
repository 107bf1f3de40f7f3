import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Finding;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.storage.Storage;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * A rolling upgrade: servers of release 0.1.0 ("old") and of today's ("new") share one table, under
 * traffic, while players move and servers are killed. Its argument is the old servers' class path.
 */
public class Upgrade {
  private static final int LARGE = 100_000;

  private final Tally tally = new Tally();
  private final Traffic traffic = new Traffic();
  private final List<ServerProcess> servers = new ArrayList<>();
  private final List<String> granted = new ArrayList<>();
  private final String oldClassPath;
  private final URI endpoint;

  private Upgrade(String oldClassPath, URI endpoint) {
    this.oldClassPath = oldClassPath;
    this.endpoint = endpoint;
  }

  public static void main(String[] arguments) {
    try (var dynalite = LocalDynamoDb.dynalite();
        var client = Game.clientOf(dynalite.endpoint())) {
      var storage = DynamoDbStorage.create(client, "game");
      storage.createTable().join();
      Upgrade upgrade = new Upgrade(arguments[0], dynalite.endpoint());
      try {
        upgrade.run();
        upgrade.audit(storage);
      } finally {
        upgrade.servers.forEach(ServerProcess::kill);
        upgrade.traffic.stop();
        System.out.println(upgrade.tally);
      }
    }
  }

  private void run() {
    ServerProcess old = start("old");
    ServerProcess oldVictim = start("old");
    ServerProcess current = start("new");
    ServerProcess newVictim = start("new");
    for (int i = 0; i < Traffic.PLAYERS.size(); i++) {
      ServerProcess server = i % 2 == 0 ? old : oldVictim;
      join(server, Traffic.PLAYERS.get(i), i % 3 == 0 ? LARGE : 0);
      traffic.whereabouts.put(Traffic.PLAYERS.get(i), server);
    }
    traffic.start();
    waitForTrades("old");
    move(traffic.playersOn(old).subList(0, 6), current);
    move(traffic.playersOn(oldVictim).subList(0, 6), newVictim);

    handOver(old, current);
    mailBothWays(old, newVictim, current);
    waitBehindASlowTrade(old, current);
    waitForTrades("new");
    Game.expect(tally.of("old takeover") + tally.of("new takeover"), 0, "takeovers before a kill");

    oldVictim.kill();
    newVictim.kill();
    move(traffic.playersOn(oldVictim).subList(0, 5), old);
    move(traffic.playersOn(oldVictim), current);
    move(traffic.playersOn(newVictim), current);
    for (String moment : List.of("before", "after")) {
      dieInATrade(start("old"), moment, current, old);
      dieInATrade(start("new"), moment, current, current);
    }
    waitForTrades("old");
    waitForTrades("new");
    traffic.stop();
    old.close();
    current.close();
  }

  /** An unsaved update comes along, and an old server can neither load her nor disturb her. */
  private void handOver(ServerProcess old, ServerProcess current) {
    join(old, "mover", LARGE);
    old.ask("step mover");
    Game.expect(current.ask("load mover"), "coins=100,steps=1", "a player handed over");
    Game.expect(old.ask("load mover"), "IncompatibleDataException", "an old server's load");
    Game.expect(current.ask("step mover"), "coins=100,steps=2", "her new session");
  }

  private void mailBothWays(ServerProcess old, ServerProcess previous, ServerProcess current) {
    join(old, "stayer", 0);
    join(previous, "newcomer", 0);
    Game.expect(old.ask("mail stayer newcomer"), "Committed", "mail from old to new");
    // An old server cannot read who holds her, and so tells nobody. Her next load looks for mail.
    current.ask("load newcomer");
    Game.waitUntil(() -> current.ask("step newcomer").startsWith("coins=105,"));
    Game.expect(current.ask("step newcomer").split(",")[0], "coins=105", "its recipient");
    // The audit finds this parcel, which waits until its recipient is on a new server.
    Game.expect(current.ask("mail newcomer stayer"), "Committed", "mail from new to old");
  }

  /** The old server holds a lock for longer than a dead server's beat is watched, and keeps it. */
  private void waitBehindASlowTrade(ServerProcess old, ServerProcess current) {
    CompletableFuture<String> slow = old.askLater("trade stayer bank-slow 9");
    Game.sleep(Duration.ofSeconds(1));
    CompletableFuture<String> waiting = current.askLater("trade bank-slow mover 0");
    Game.expect(slow.join(), "Committed", "the slow trade");
    Game.expect(waiting.join(), "Committed", "the trade that waited");
    Game.expect(current.ask("step mover").split(",")[0], "coins=105", "what it withdrew");
  }

  /** Each party is then recovered by another server, and both must reach the same verdict. */
  private void dieInATrade(
      ServerProcess victim, String moment, ServerProcess first, ServerProcess second) {
    String seller = victim.release + "-seller-" + moment;
    String buyer = victim.release + "-buyer-" + moment;
    join(victim, seller, LARGE);
    join(victim, buyer, 0);
    victim.ask("die " + moment);
    Game.expect(victim.ask("trade " + seller + " " + buyer + " 0"), ServerProcess.DIED, "a victim");
    boolean stands = moment.equals("after");
    Game.expect(
        first.ask("load " + seller), stands ? "coins=95,steps=1" : "coins=100,steps=0", seller);
    Game.expect(
        second.ask("load " + buyer), stands ? "coins=105,steps=1" : "coins=100,steps=0", buyer);
  }

  private void audit(Storage storage) {
    for (String event :
        List.of(
            "old trade Committed",
            "new trade Committed",
            "old mail Committed",
            "new mail Committed",
            "old HANDED_OFF",
            "old takeover",
            "new takeover",
            "old trade died",
            "new trade died",
            "old load IncompatibleDataException")) {
      Game.expect(tally.of(event) > 0, true, "the run had any \"" + event + "\"");
    }
    for (String event : List.of("LOCK_LOST", "trade Aborted:LOCK_LOST", "mail Aborted:LOCK_LOST")) {
      Game.expect(
          tally.of("old " + event) + tally.of("new " + event), 0, event + " on live servers");
    }
    try (Game game = Game.on(Escrow.on(storage).build())) {
      auditGoods(game);
      tally
          .committed()
          .forEach(
              (id, committed) ->
                  Game.expect(
                      game.escrow().outcome(id).join().filter(Outcome::applied).isPresent(),
                      committed,
                      "the ledger has " + id));
    }
    List<Finding> findings = new ArrayList<>();
    Admin admin = Admin.on(storage).build();
    admin.check(findings::add).join();
    findings.removeIf(finding -> finding.kind().repairable());
    Game.expect(findings, List.of(), "damage beyond what a killed server leaves");
  }

  /** Loading every player delivers the mail that still waits. */
  private void auditGoods(Game game) {
    List<String> keys = new ArrayList<>(granted);
    keys.addAll(Traffic.BANKS);
    keys.add("bank-slow");
    List<Profile<Player>> everyone =
        keys.stream().map(key -> game.players().load(key).join()).toList();
    Goods minted = granted.stream().map(Goods::grantOf).reduce(Goods.NONE, Goods::plus);
    Supplier<Goods> held =
        () -> everyone.stream().map(each -> each.get().goods()).reduce(Goods.NONE, Goods::plus);
    Game.waitUntil(() -> held.get().equals(minted));
    // A parcel that was delivered twice could pass through the right total on its way.
    Game.sleep(Duration.ofSeconds(3));
    Game.expect(held.get(), minted, "all coins and items");
  }

  private ServerProcess start(String release) {
    String classPath = release.equals("old") ? oldClassPath : System.getProperty("java.class.path");
    ServerProcess server = new ServerProcess(release, classPath, endpoint, tally);
    servers.add(server);
    return server;
  }

  private void join(ServerProcess server, String player, int diaryBytes) {
    Game.expect(server.ask("load " + player), "coins=0,steps=0", "the first load of " + player);
    Game.expect(server.ask("grant " + player + " " + diaryBytes), "Committed", "a grant");
    granted.add(player);
  }

  private void move(List<String> players, ServerProcess to) {
    for (String player : players) {
      String answer = to.ask("load " + player);
      Game.expect(answer.startsWith("coins="), true, player + " arrived, with " + answer);
      traffic.whereabouts.put(player, to);
    }
  }

  private void waitForTrades(String release) {
    String event = release + " trade Committed";
    int enough = tally.of(event) + 50;
    Game.waitUntil(() -> tally.of(event) >= enough);
    Game.expect(tally.of(event) >= enough, true, "fifty more trades on " + release + " servers");
  }
}
