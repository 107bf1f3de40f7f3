import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Finding;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.storage.Storage;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Takes a game through each of Escrow's features, with whatever libraries are on the class path.
 */
public class Scenario {
  private static final String DIARY = Player.diaryOf(900_000);
  private static final Goods ALICE = new Goods(90, List.of());
  private static final Goods BOB = Goods.grantOf("bob").plus(new Goods(5, List.of("alice/shield")));
  private static final Goods CAROL = new Goods(5, List.of("alice/sword"));
  private static final Labels EMOJI = new Labels(Map.of("\uD83D\uDDE1", 1));

  public record Labels(Map<String, Integer> counts) {}

  public static void main(String[] arguments) {
    try (var server = LocalDynamoDb.dynalite();
        var client = Game.clientOf(server.endpoint())) {
      var storage = DynamoDbStorage.create(client, "game");
      var copy = DynamoDbStorage.create(client, "copy");
      CompletableFuture.allOf(storage.createTable(), storage.createTable(), copy.createTable())
          .join();

      try (Game east = Game.on(Escrow.on(storage).build());
          Game west = Game.on(Escrow.on(storage).build())) {
        raceForLocks(east, west);
        play(east, west);
        labelsOn(east.escrow()).shared("all").updateAndSave(none -> EMOJI).join();
      }
      expectStored(storage);
      move("players", storage, copy);
      move("labels", storage, copy);
      expectStored(copy);
    }
  }

  /** Both servers create each head at once, so one of them has its condition fail. */
  private static void raceForLocks(Game east, Game west) {
    for (int i = 0; i < 10; i++) {
      String key = "bank-" + i;
      CompletableFuture.allOf(
              east.players().shared(key).updateAndSave(Player::step),
              west.players().shared(key).updateAndSave(Player::step))
          .join();
      Game.expect(stored(east, key).steps(), 2, "updates of " + key);
    }
  }

  private static void play(Game east, Game west) {
    Profile<Player> alice = east.players().load("alice").join();
    Profile<Player> bob = west.players().load("bob").join();
    Profile<Player> carol = west.players().load("carol").join();
    for (var player : List.of(alice, bob)) {
      expectCommitted(player.redeem(player.key(), p -> p.plus(Goods.grantOf(player.key()))));
    }
    bob.update(player -> player.withDiary(DIARY)).join();

    Profile<Player> handedOver = east.players().load("bob").join();
    expectCommitted(east.trade("trade", alice, handedOver, Duration.ZERO));
    Outcome replay = east.trade("trade", alice, handedOver, Duration.ZERO).join();
    Game.expect(replay.getClass(), Outcome.Duplicate.class, "a replay");
    expectCommitted(east.mail("mail", alice, "carol"));
    Game.waitUntil(() -> carol.get().goods().equals(CAROL));
    // Only close() saves this.
    handedOver.update(Player::step).join();
  }

  private static ProfileStore<Labels> labelsOn(Escrow escrow) {
    return escrow.store("labels", Labels.class).template(new Labels(Map.of())).build();
  }

  private static void move(String store, Storage from, Storage to) {
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    Admin.on(from).build().exportStore(store, json).join();
    Admin.on(to)
        .build()
        .importFrom(() -> new ByteArrayInputStream(json.toByteArray()), true, imported -> {})
        .join();
  }

  private static void expectStored(Storage storage) {
    try (Game game = Game.on(Escrow.on(storage).build())) {
      Player bob = game.players().load("bob").join().get();
      Game.expect(stored(game, "alice").goods(), ALICE, "alice's goods");
      Game.expect(stored(game, "carol").goods(), CAROL, "carol's goods");
      Game.expect(bob.goods(), BOB, "bob's goods");
      Game.expect(bob.steps(), 2, "bob's steps");
      Game.expect(bob.diary().equals(DIARY), true, "bob's diary is whole");
      Game.expect(labelsOn(game.escrow()).load("all").join().get(), EMOJI, "an emoji as a key");
    }
    List<Finding> findings = new ArrayList<>();
    Admin.on(storage).build().check(findings::add).join();
    Game.expect(findings, List.of(), "the table's check");
  }

  private static Player stored(Game game, String key) {
    return game.players().view(key).join().orElseThrow().value();
  }

  private static void expectCommitted(CompletableFuture<Outcome> call) {
    Outcome outcome = call.join();
    Game.expect(outcome instanceof Outcome.Committed, true, outcome + " is committed");
  }
}
