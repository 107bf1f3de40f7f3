package dev.escrow.internal.codec;

import static dev.escrow.internal.codec.Stores.ALICE;
import static dev.escrow.internal.codec.Stores.accept;
import static dev.escrow.internal.codec.Stores.json;
import static dev.escrow.internal.codec.Stores.logged;
import static dev.escrow.internal.codec.Stores.open;
import static dev.escrow.internal.codec.Stores.reopen;
import static dev.escrow.internal.codec.Stores.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.IncompatibleDataException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OpeningTest {
  enum Rarity {
    COMMON,
    @JsonEnumDefaultValue
    UNKNOWN
  }

  @JsonIgnoreProperties(ignoreUnknown = true)
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  record Item(String id, Rarity rarity, Optional<String> owner) {}

  record Stats(int level, int lives) {}

  record Player(
      long coins, Stats stats, Map<String, Item> slots, List<Item> items, Set<String> tags) {}

  private static final Item STARTER = new Item("stick", Rarity.COMMON, Optional.empty());
  private static final Player TEMPLATE =
      new Player(100, new Stats(1, 3), Map.of("hand", STARTER), List.of(STARTER), Set.of());

  private static final ObjectMapper LENIENT =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
          .enable(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
          .enable(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
          .enable(SerializationFeature.INDENT_OUTPUT)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(
                  JsonInclude.Include.NON_EMPTY, JsonInclude.Include.NON_NULL))
          .build();

  private final Schema<Player> schema = schema(TEMPLATE);

  private void incompatible(String stored, String words) {
    for (Schema<Player> reader : List.of(schema, schema(TEMPLATE, LENIENT))) {
      Throwable failure = catchThrowable(() -> open(reader, stored));
      assertThat(failure).isInstanceOf(IncompatibleDataException.class).hasMessageContaining(words);
      assertThat(logged(failure)).doesNotContain("secret");
    }
  }

  @Test
  void missingPropertiesComeFromTheTemplateNestedOnesToo() {
    Player player = open(schema, "{'stats':{'level':7}}").get();
    assertThat(player)
        .isEqualTo(new Player(100, new Stats(7, 3), TEMPLATE.slots, TEMPLATE.items, Set.of()));
  }

  @Test
  void aStarterItemThatWasGivenAwayStaysGone() {
    var bare = new Player(0, null, Map.of(), List.of(), Set.of());
    assertThat(reopen(schema, accept(schema, bare)).get()).isEqualTo(bare);
    assertThat(open(schema, "{'coins':0,'stats':null,'slots':{},'items':[]}").get())
        .isEqualTo(bare);
  }

  @Test
  void insideAnElementOnlyAnOptionalMayBeMissing() {
    assertThat(open(schema, "{'items':[{'id':'stick','rarity':'COMMON'}]}").get())
        .isEqualTo(TEMPLATE);
    incompatible("{'items':[{'id':'secret'}]}", "items[0].rarity is missing");
    incompatible("{'slots':{'hand':{'id':'secret'}}}", "slots[*].rarity is missing");
  }

  @Test
  void whatThisServerDoesNotKnowRefusesTheLoad() {
    incompatible("{'gems':'secret'}", "gems is a property that this server does not know");
    incompatible("{'stats':{'luck':1}}", "stats.luck");
    incompatible("{'items':[{'id':'a','rarity':'COMMON','glow':1}]}", "items[0].glow");
    incompatible(
        "{'slots':{'secret':{'id':'a','rarity':'secret'}}}", "slots[*].rarity is a constant");
  }

  @Test
  void nothingIsCoerced() {
    for (String coins : List.of("1.9", "null", "'secret'", "'12'", "99999999999999999999")) {
      incompatible("{'coins':" + coins + "}", "coins");
    }
    incompatible("{'tags':['a','a']}", "tags");
    incompatible("{'tags':'secret'}", "tags");
  }

  @Test
  void bytesThatAreNotOneJsonDocumentAreCorrupt() {
    for (String stored : List.of("", "{'coins':secret", "{}{}", "{'coins':1,'coins':2}")) {
      Throwable failure = catchThrowable(() -> open(schema, stored));
      assertThat(failure).isInstanceOf(CorruptDataException.class);
      assertThat(logged(failure)).doesNotContain("secret");
    }
  }

  record Capped(int coins) {
    Capped {
      coins = Math.min(coins, 100);
    }
  }

  @Test
  void aConstructorMayNotQuietlyChangeStoredData() {
    assertThatThrownBy(() -> open(schema(new Capped(0)), "{'coins':500}"))
        .isInstanceOf(IncompatibleDataException.class)
        .hasMessageContaining("coins would be changed");
  }

  record Spelled(@JsonAlias("wait") Duration pause, double rate, Set<Duration> spans) {}

  @Test
  void anotherSpellingOfTheSameDataIsNoLoss() {
    var spelled = schema(new Spelled(Duration.ZERO, 0, Set.of()));
    assertThat(json(open(spelled, "{ 'rate': 2, 'wait': 'PT60S', 'spans': ['PT120S'] }")))
        .isEqualTo("{'pause':'PT1M','rate':2.0,'spans':['PT2M']}");
  }

  @Test
  void aMessageWithAnUnknownOrMissingPropertyIsRefused() {
    MessageCodec<Stats> codec = Schemas.messages(Stats.class, LENIENT, List.of());
    for (String text : List.of("{\"level\":1,\"lives\":2,\"luck\":3}", "{\"level\":1}")) {
      assertThatThrownBy(() -> codec.decode(ALICE, text, List.of()))
          .isInstanceOf(IncompatibleDataException.class);
    }
  }

  @Test
  void theGamesMapperWritesEverythingAndIsLeftAsItWas() {
    var blank =
        new Player(0, null, Map.of(), List.of(new Item(null, null, Optional.empty())), Set.of());
    assertThat(json(schema(blank, LENIENT).template()))
        .isEqualTo(
            "{'coins':0,'stats':null,'slots':{},'items':[{'id':null,'rarity':null,'owner':null}],'tags':[]}");
    assertThat(LENIENT.isEnabled(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)).isFalse();
  }
}
