package dev.escrow.internal.codec;

import static dev.escrow.internal.codec.Stores.ALICE;
import static dev.escrow.internal.codec.Stores.json;
import static dev.escrow.internal.codec.Stores.limited;
import static dev.escrow.internal.codec.Stores.logged;
import static dev.escrow.internal.codec.Stores.open;
import static dev.escrow.internal.codec.Stores.reopen;
import static dev.escrow.internal.codec.Stores.schema;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.escrow.Codec;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.TooLargeException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MigrationTest {
  record Wallet(long coins) {}

  private static final Migration CENTS =
      new Migration("cents", false, tree -> tree.put("coins", tree.get("coins").asLong() * 100));
  private static final Migration GEMS = new Migration("gems", true, tree -> tree.put("gems", 5));

  @Test
  void aMigrationRunsOnceAndAnOlderServerRefusesItsResult() {
    Schema<Wallet> older = schema(new Wallet(0));
    Schema<Wallet> newer = schema(new Wallet(0), CENTS);

    Checked<Wallet> migrated = open(newer, "{'coins':3}");

    assertThatThrownBy(() -> reopen(older, migrated))
        .isInstanceOf(IncompatibleDataException.class)
        .hasMessageContaining("stored: [\"cents\"], this server: []");
    assertThat(reopen(newer, migrated).get()).isEqualTo(new Wallet(300));
    assertThat(newer.template().migrations()).containsExactly("cents");
  }

  @Test
  void aListThatDiffersIsRefusedEvenIfItIsCompatible() {
    assertThatThrownBy(
            () -> schema(new Wallet(0), CENTS).checkMigrations(ALICE, List.of("gems (compatible)")))
        .isInstanceOf(IncompatibleDataException.class)
        .hasMessageContaining("stored: [\"gems (compatible)\"], this server: [\"cents\"]");
  }

  @Test
  void aLongChainRunsInOrderFromWhereTheDataStopped() {
    List<Integer> ran = new ArrayList<>();
    var chain =
        IntStream.range(0, 5000).mapToObj(i -> new Migration("m" + i, false, tree -> ran.add(i)));

    var opened =
        open(schema(new Wallet(0), chain.toArray(Migration[]::new)), "{'coins':1}", "m0", "m1");

    assertThat(ran).isEqualTo(IntStream.range(2, 5000).boxed().toList());
    assertThat(opened.migrations()).hasSize(5000);
  }

  @Test
  void aMigrationThatThrowsIsNamed() {
    var broken = new Migration("parse", false, tree -> Long.parseLong(tree.get("coins").asText()));
    Throwable failure =
        catchThrowable(() -> open(schema(new Wallet(0), broken), "{'coins':'secret'}"));
    assertThat(failure).isInstanceOf(InvalidDataException.class).hasMessageContaining("\"parse\"");
    assertThat(logged(failure)).doesNotContain("secret");
  }

  record Numbers(BigDecimal price, BigInteger huge, long five, double zero, List<Object> untyped) {}

  @Test
  void numbersPassThroughAMigrationUnharmed() {
    var numbers =
        new Numbers(
            new BigDecimal("1.50"),
            BigInteger.TEN.pow(40),
            5,
            -0.0,
            List.of(1.2345678E7, 1e300, 0.1, 1L << 60));
    Checked<Numbers> stored = schema(numbers).template();

    var migrated = reopen(schema(numbers, new Migration("nothing", false, tree -> {})), stored);

    assertThat(migrated.get()).isEqualTo(numbers);
    assertThat(migrated.bytes()).isEqualTo(stored.bytes());
  }

  record Rate(double rate) {}

  @Test
  void aMigrationCannotBringInNan() {
    var schema =
        schema(new Rate(0), new Migration("nan", false, tree -> tree.put("rate", Double.NaN)));
    assertThatThrownBy(() -> open(schema, "{'rate':1.0}")).hasMessageContaining("rate is NaN");
  }

  record Stats(int level) {}

  record Item(String id) {}

  record Old(long coins, Stats stats, Item held, List<Item> items) {}

  private final Schema<Old> old = schema(new Old(0, new Stats(1), new Item("stick"), List.of()));

  @Test
  void anOlderServerKeepsTheListAndThePropertiesOfACompatibleMigration() {
    String stored = "{'coins':1,'gems':[1.50,null],'stats':{'luck':{'a':-0.0},'level':1}}";
    Checked<Old> checked = open(old, stored, "gems (compatible)");
    assertThat(old.accept(ALICE, checked, checked.get())).isSameAs(checked);

    for (int i = 2; i < 4; i++) {
      checked = reopen(old, old.accept(ALICE, checked, new Old(i, new Stats(i), null, List.of())));
    }

    assertThat(checked.migrations()).isEqualTo(schema(new Wallet(0), GEMS).template().migrations());
    assertThat(json(checked))
        .isEqualTo(
            "{'coins':3,'stats':{'level':3,'luck':{'a':-0.0}},'held':null,'items':[],'gems':[1.50,null]}");
  }

  @Test
  void anOlderServerCannotRemoveAnObjectThatHoldsWhatItDoesNotKnow() {
    Checked<Old> checked = open(old, "{'stats':{'level':1,'luck':2}}", "luck (compatible)");
    assertThatThrownBy(() -> old.accept(ALICE, checked, new Old(0, null, null, List.of())))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContaining("stats holds a newer server's properties");
  }

  @Test
  void anUnknownPropertyOfSomethingThatCanBeTradedRefusesTheLoad() {
    assertThatThrownBy(() -> open(old, "{'items':[{'id':'a','glow':1}]}", "glow (compatible)"))
        .isInstanceOf(IncompatibleDataException.class)
        .hasMessageContaining("items[0].glow");
    assertThatThrownBy(() -> open(old, "{'held':{'id':'a','glow':1}}", "glow (compatible)"))
        .isInstanceOf(IncompatibleDataException.class)
        .hasMessageContaining("held.glow");
  }

  @Test
  void carriedPropertiesCountTowardsTheLimit() {
    Schema<Wallet> schema = limited(new Wallet(0), "{'coins':1,'gems':5}".length());
    Checked<Wallet> checked = open(schema, "{'coins':1,'gems':5}", "gems (compatible)");
    assertThat(json(schema.accept(ALICE, checked, new Wallet(9))))
        .isEqualTo("{'coins':9,'gems':5}");
    assertThatThrownBy(() -> schema.accept(ALICE, checked, new Wallet(10)))
        .isInstanceOf(TooLargeException.class);
  }

  @Test
  void aJsonCodecCanBeMigratedAndMayNotDropANewerServersProperties() {
    Codec<Wallet> codec =
        new Codec<>() {
          @Override
          public byte[] encode(Wallet wallet) {
            return ("{\"coins\":" + wallet.coins + "}").getBytes(UTF_8);
          }

          @Override
          public Wallet decode(byte[] bytes) {
            return new Wallet(
                Long.parseLong(new String(bytes, UTF_8).replaceAll("\\D*(\\d+).*", "$1")));
          }
        };
    Schema<Wallet> schema = schema(new Wallet(0), codec, null, 100, List.of(), CENTS);

    assertThat(open(schema, "{'coins':3}").get()).isEqualTo(new Wallet(300));
    assertThatThrownBy(() -> open(schema, "{'coins':3,'gems':5}", "cents", "gems (compatible)"))
        .isInstanceOf(IncompatibleDataException.class);
  }
}
