package dev.escrow.internal.codec;

import static dev.escrow.internal.codec.Stores.ALICE;
import static dev.escrow.internal.codec.Stores.accept;
import static dev.escrow.internal.codec.Stores.json;
import static dev.escrow.internal.codec.Stores.reopen;
import static dev.escrow.internal.codec.Stores.schema;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RoundTripTest {
  private static <T> String survives(T value) {
    Schema<T> schema = schema(value);
    assertThat(schema.template().get()).isEqualTo(value);
    assertThat(reopen(schema, schema.template()).get()).isEqualTo(value);
    return json(schema.template());
  }

  record Wallet(long coins, String note) {
    public boolean isRich() {
      return coins > 100;
    }

    public long getCoins() {
      return -1;
    }
  }

  @Test
  void helperMethodsAreNotPropertiesAndNullsAreWritten() {
    assertThat(survives(new Wallet(0, null))).isEqualTo("{'coins':0,'note':null}");
  }

  record Times(
      Instant at, LocalDate day, Duration span, OffsetDateTime offset, ZonedDateTime zoned) {}

  @Test
  void timesKeepTheirNanosecondsAndZones() {
    var zoned = ZonedDateTime.parse("2026-10-25T02:30:00.000000001+01:00[Europe/Paris]");
    var times =
        new Times(
            zoned.toInstant(),
            zoned.toLocalDate(),
            Duration.ofNanos(-1),
            zoned.toOffsetDateTime(),
            zoned);
    assertThat(survives(times)).contains("'2026-10-25T01:30:00.000000001Z'", "[Europe/Paris]");
  }

  record Exact(BigDecimal price, BigInteger huge, long big, double zero, Optional<UUID> id) {}

  @Test
  void numbersAreExact() {
    var exact =
        new Exact(
            new BigDecimal("1.50"), BigInteger.TEN.pow(30), Long.MAX_VALUE, -0.0, Optional.empty());
    assertThat(survives(exact)).contains("1.50", "9223372036854775807", "-0.0");
  }

  sealed interface Item {}

  sealed interface Weapon extends Item {}

  record Sword(String type) implements Weapon {}

  record Rock() implements Item {}

  enum Token implements Item {
    GOLD {}
  }

  record Bag(
      Item held,
      List<Item> items,
      Map<String, Weapon> rack,
      Optional<Item> spare,
      Set<Item> seen) {}

  @Test
  void sealedTypesGoBySimpleName() {
    var sword = new Sword("long");
    var bag =
        new Bag(
            sword,
            List.of(new Rock(), Token.GOLD),
            Map.of("a", sword),
            Optional.of(sword),
            Set.of(sword, new Rock()));
    assertThat(survives(bag)).startsWith("{'held':{'@type':'Sword','type':'long'}");
  }

  @Test
  void aMessageMayBeOfASealedTypeAndHoldALoneSurrogate() {
    MessageCodec<Item> codec = Schemas.messages(Item.class, null, List.of());
    String text = codec.encode(ALICE, new Sword("\ud800"));
    assertThat(text).isEqualTo("{\"@type\":\"Sword\",\"type\":\"\\uD800\"}");
    assertThat(codec.decode(ALICE, text, List.of())).isEqualTo(new Sword("\ud800"));
  }

  record Cell(int x, int y) {
    @JsonValue
    String text() {
      return x + "," + y;
    }

    @JsonCreator
    static Cell parse(String text) {
      int comma = text.indexOf(',');
      return new Cell(
          Integer.parseInt(text.substring(0, comma)), Integer.parseInt(text.substring(comma + 1)));
    }
  }

  record Grid(Map<Cell, String> cells) {}

  @Test
  void aRecordThatNamesItsTextWorksAsAMapKey() {
    assertThat(survives(new Grid(Map.of(new Cell(1, 2), "ore")))).contains("'1,2':'ore'");
  }

  record Reactions(Map<String, Integer> counts) {}

  @Test
  void anEmojiIsAMapKeyLikeAnyOther() {
    var reactions = new Reactions(Map.of("\uD83D\uDC4D", 1));
    assertThat(survives(reactions)).isEqualTo("{'counts':{'\\uD83D\\uDC4D':1}}");
    var migrating = schema(reactions, new Migration("nothing", false, tree -> {}));
    assertThat(reopen(migrating, schema(reactions).template()).get()).isEqualTo(reactions);
  }

  record Hashed(Set<String> tags, Map<Integer, String> slots, Set<Wallet> wallets) {}

  @Test
  void hashedSetsAndMapsAreWrittenSorted() {
    var wallets = Set.of(new Wallet(10, "a"), new Wallet(9, "b"), new Wallet(9, null));
    var salted = new Hashed(Set.of("q", "b", "aa"), Map.of(100, "x", 20, "y", 3, "z"), wallets);
    var hashed =
        new Hashed(new HashSet<>(salted.tags), new HashMap<>(salted.slots), new HashSet<>(wallets));
    var schema = schema(new Hashed(Set.of(), Map.of(), Set.of()));

    assertThat(survives(salted))
        .isEqualTo(json(accept(schema, salted)))
        .isEqualTo(json(accept(schema, hashed)))
        .startsWith("{'tags':['aa','b','q'],'slots':{'3':'z','20':'y','100':'x'},")
        .endsWith("[{'coins':9,'note':null},{'coins':9,'note':'b'},{'coins':10,'note':'a'}]}");
  }

  @Test
  void linkedSetsAndMapsKeepTheirOrder() {
    Map<Integer, String> slots = new LinkedHashMap<>();
    slots.put(9, "x");
    slots.put(1, "y");
    var schema = schema(new Hashed(Set.of(), Map.of(), Set.of()));
    var checked =
        accept(schema, new Hashed(new LinkedHashSet<>(List.of("z", "a")), slots, Set.of()));

    for (Hashed seen : List.of(checked.get(), reopen(schema, checked).get())) {
      assertThat(seen.tags).containsExactly("z", "a");
      assertThat(seen.slots.keySet()).containsExactly(9, 1);
    }
  }

  static class Bean {
    public List<String> items = new ArrayList<>(List.of("starter"));
    public Set<Bean> friends = new HashSet<>();
    @JsonIgnore public int scratch;
    transient int cache;
    private long coins;

    public long getCoins() {
      return coins;
    }

    public void setCoins(long coins) {
      this.coins = coins;
    }

    public boolean isRich() {
      return coins > 100;
    }
  }

  @Test
  void aBeanNeedsNoEquals() {
    var schema = schema(new Bean());
    var bean = new Bean();
    bean.setCoins(500);
    bean.items.clear();
    bean.scratch = 1;
    bean.cache = 1;
    for (int i = 0; i < 5; i++) {
      var friend = new Bean();
      friend.setCoins(i);
      bean.friends.add(friend);
    }

    Checked<Bean> checked = accept(schema, bean);

    Bean read = reopen(schema, checked).get();
    assertThat(read.getCoins()).isEqualTo(500);
    assertThat(read.items).isEmpty();
    assertThat(read.friends).extracting(Bean::getCoins).containsExactly(0L, 1L, 2L, 3L, 4L);
    assertThat(json(checked)).doesNotContain("rich", "scratch", "cache");
    assertThat(schema.accept(ALICE, checked, checked.get())).isSameAs(checked);
  }
}
