package dev.escrow.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.Codec;
import dev.escrow.ProfileId;
import dev.escrow.StoreBuilder;
import dev.escrow.admin.Imported;
import dev.escrow.operations.World.Game;
import dev.escrow.operations.World.Gift;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
  record Numbers(long whole, double fraction, double zero, BigDecimal price, BigInteger huge) {}

  private final World world = new World();
  private final Game game = world.game;

  private static JsonNode parse(String json) throws IOException {
    return new ObjectMapper().readTree(json);
  }

  private <T> StoreBuilder<T> store(Class<T> type) {
    return game.server().escrow().store("other", type);
  }

  private String exportOther() {
    return World.written(out -> world.admin.export(new ProfileId("other", "alice"), out));
  }

  @Test
  void aProfileComesWithItsOwnersInboxAndWholeHistory() throws IOException {
    game.save("alice", it -> it, "account-1");
    game.save("bob", it -> it, "bobs-account");
    IntStream.range(0, 205).forEach(n -> game.sell("sale-" + n, "alice", "bob"));
    game.players().send("alice", "prize", new Gift("cup")).join();

    String json = world.export("alice");

    JsonNode alice = parse(json).at("/profiles/0");
    assertThat(alice.at("/data/coins").asLong()).isEqualTo(100 + 205 * 30);
    assertThat(alice.get("owners").toString()).isEqualTo("[\"account-1\"]");
    assertThat(alice.at("/inbox/0/item").asText()).isEqualTo("cup");
    assertThat(alice.get("history")).hasSize(205);
    assertThat(alice.at("/history/204/memo").asText()).isEqualTo("memo of sale-0");
    assertThat(alice.at("/inboxHistory/0/id").asText()).isEqualTo("prize");
    assertThat(json).doesNotContain("bobs-account");
  }

  @Test
  void anOwnersExportAlsoHasTransactionsThatOnlyReadAProfile() throws IOException {
    game.save("knight", it -> it, "account-1");
    game.save("bank", it -> it, "account-1", "account-2");
    game.sell("sale", "knight", "bob");
    game.sell("unrelated", "bob", "carol");
    game.server().escrow().atomic(game.players().shared("knight")).id("look").run(tx -> {}).join();

    JsonNode export = parse(World.written(out -> world.admin.exportOwner("account-1", out)));

    assertThat(export.get("profiles"))
        .extracting(it -> it.get("key").asText())
        .containsExactly("knight");
    assertThat(export.get("otherTransactions").findValuesAsText("id")).containsExactly("look");
  }

  @Test
  void aStoreIsRestoredIntoAnEmptyTableWithItsMail() {
    IntStream.range(0, 150).forEach(n -> game.save("player-" + n, it -> it.plus(n)));
    game.players().send("player-7", "one", new Gift("cup")).join();
    game.players().send("never-seen", "two", new Gift("hat")).join();
    String export = World.written(out -> world.admin.exportStore("players", out));
    World empty = new World(7);

    assertThat(empty.importText(export, true)).hasSize(152).containsOnly(Imported.Status.WRITTEN);

    assertThat(empty.game.saved("player-149").coins()).isEqualTo(249);
    var newcomer = empty.game.load("never-seen");
    empty.pass(Duration.ofSeconds(1));
    assertThat(newcomer.get().items()).containsExactly("hat");
  }

  @Test
  void numbersKeepEveryDigitAndMigrationsTheirNames() {
    Numbers numbers =
        new Numbers(
            Long.MAX_VALUE, 1e-300, -0.0, new BigDecimal("1.10"), BigInteger.TEN.pow(40).negate());
    var store = store(Numbers.class).template(numbers).migration("first", json -> {}).build();
    store.load("alice").join().release().join();
    String export = exportOther();
    world.admin.erase(new ProfileId("other", "alice")).join();

    world.importText(export, true);

    assertThat(export).contains("9223372036854775807", "1.10", "-0.0", "first");
    assertThat(store.view("alice").join().orElseThrow().value()).isEqualTo(numbers);
    assertThat(world.importText(export, false)).containsExactly(Imported.Status.UNCHANGED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\0\1binary", " 12", "12 13", "null", "{\"a\":1,\"a\":2}", "\uFEFF{}"})
  void aCodecsOwnBytesComeBackExactly(String value) {
    Codec<String> plain =
        new Codec<>() {
          @Override
          public byte[] encode(String text) {
            return text.getBytes(UTF_8);
          }

          @Override
          public String decode(byte[] bytes) {
            return new String(bytes, UTF_8);
          }
        };
    var store = store(String.class).template(value).codec(plain).build();
    store.load("alice").join().release().join();
    String export = exportOther();
    store.shared("alice").updateAndSave(old -> "changed").join();

    world.importText(export, true);

    assertThat(export).contains("dataBase64");
    assertThat(store.view("alice").join().orElseThrow().value()).isEqualTo(value);
  }

  @Test
  void aPlayersTextCannotSteerATerminalAndStillComesBack() {
    String item = "\u001b[2J\u009b\u202e\u007f é 剣 🗡";
    game.save("alice", it -> it.with(item));

    String export = world.export("alice");

    assertThat(export).doesNotContain("\u001b", "\u009b", "\u202e", "\u007f").contains("é 剣");
    assertThat(world.importText(export, false)).containsExactly(Imported.Status.UNCHANGED);
  }
}
