package dev.escrow.internal.codec;

import static dev.escrow.internal.codec.Stores.ALICE;
import static dev.escrow.internal.codec.Stores.accept;
import static dev.escrow.internal.codec.Stores.json;
import static dev.escrow.internal.codec.Stores.limited;
import static dev.escrow.internal.codec.Stores.open;
import static dev.escrow.internal.codec.Stores.reopen;
import static dev.escrow.internal.codec.Stores.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonManagedReference;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializerBase;
import dev.escrow.Codec;
import dev.escrow.error.IncompatibleDataException;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class CustomisationTest {
  record Visit(Instant lastSeen, int visitCount) {}

  @Test
  void theGamesNamesAndSerializersApply() {
    var offsets =
        new SimpleModule()
            .addSerializer(
                new ToStringSerializerBase(Instant.class) {
                  @Override
                  public String valueToString(Object value) {
                    return value.toString().replace("Z", "+00:00");
                  }
                });
    var mapper =
        new ObjectMapper()
            .registerModule(offsets)
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);

    assertThat(json(open(schema(new Visit(Instant.EPOCH, 1), mapper), "{'visit_count':2}")))
        .isEqualTo("{'last_seen':'1970-01-01T00:00:00+00:00','visit_count':2}");
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind", defaultImpl = Coin.class)
  @JsonSubTypes(@JsonSubTypes.Type(value = Coin.class, name = "coin"))
  sealed interface Loot {}

  record Coin(@JsonProperty("v") int value) implements Loot {}

  record Chest(Map<String, Loot> loot) {}

  @Test
  void annotationsNameCasesButCannotTurnAnUnknownOneIntoADefault() {
    var schema = schema(new Chest(Map.of("a", new Coin(1))));
    assertThat(json(schema.template())).isEqualTo("{'loot':{'a':{'kind':'coin','v':1}}}");
    assertThatThrownBy(() -> open(schema, "{'loot':{'a':{'kind':'gem','v':1}}}"))
        .isInstanceOf(IncompatibleDataException.class);
  }

  static class Guild {
    @JsonManagedReference public List<Member> members = new ArrayList<>();
    public JsonNode notes = new ObjectMapper().createObjectNode().put("founded", 5L);
  }

  static class Member {
    @JsonBackReference public Guild guild;
    public int rank;
  }

  @Test
  void backReferencesAndTreesAreStored() {
    var guild = new Guild();
    guild.members.add(new Member());
    guild.members.get(0).guild = guild;
    var schema = schema(guild);

    Guild read = open(schema, "{'members':[{'rank':2}]}").get();

    assertThat(read.members.get(0).guild).isSameAs(read);
    assertThat(read.notes.get("founded").asLong()).isEqualTo(5);
  }

  interface Pet {}

  record Dog(String name) implements Pet {}

  record Flat(int x) {}

  static class Unusual {
    @JsonDeserialize(as = Dog.class)
    public Pet pet = new Dog("rex");

    @JsonUnwrapped public Flat flat = new Flat(1);

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes(@JsonSubTypes.Type(Dog.class))
    public Set<Pet> pack = new HashSet<>(Set.of(new Dog("a"), new Dog("b")));

    public EnumMap<DayOfWeek, int[]> week = new EnumMap<>(Map.of(DayOfWeek.MONDAY, new int[] {1}));
    public Deque<Flat> recent = new ArrayDeque<>(List.of(new Flat(2), new Flat(1)));
    public AtomicLong visits = new AtomicLong(3);
    public Set<Member> members = new HashSet<>(List.of(new Member(), new Member()));

    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public int getPackSize() {
      return pack.size();
    }
  }

  @Test
  void whateverCanBeStoredCanBeOpenedAfterAMigrationToo() {
    Checked<Unusual> stored = schema(new Unusual()).template();
    // Another order of properties, so that the bytes are not the ones that would be written.
    var reorder = new Migration("reorder", false, tree -> tree.set("pet", tree.remove("pet")));

    assertThat(json(reopen(schema(new Unusual(), reorder), stored))).isEqualTo(json(stored));
  }

  record Score(long points, double rate) {}

  /** Reuses one buffer, and forgets the sign. */
  private static final class Binary implements Codec<Score> {
    private final ByteBuffer buffer = ByteBuffer.allocate(16);

    @Override
    public byte[] encode(Score score) {
      return buffer.clear().putLong(Math.abs(score.points)).putDouble(score.rate).array();
    }

    @Override
    public Score decode(byte[] bytes) {
      ByteBuffer in = ByteBuffer.wrap(bytes);
      return new Score(in.getLong(), in.getDouble());
    }
  }

  private static Schema<Score> binary(ObjectMapper mapper, Migration... migrations) {
    return schema(new Score(0, 0), new Binary(), mapper, 16, List.of(), migrations);
  }

  @Test
  void aCodecIsHeldToTheSameRules() {
    Schema<Score> schema = binary(null);
    Checked<Score> five = accept(schema, new Score(5, 1));

    assertThat(schema.accept(ALICE, five, new Score(5, 1))).isSameAs(five);
    assertThatThrownBy(() -> accept(schema, new Score(-6, 1)))
        .hasMessageContaining("points would not");
    assertThatThrownBy(() -> accept(schema, new Score(6, Double.NaN)))
        .hasMessageContaining("rate is NaN");
    assertThatThrownBy(() -> open(schema, "short")).isInstanceOf(IncompatibleDataException.class);
    assertThat(reopen(schema, five).get()).isEqualTo(new Score(5, 1));
  }

  @Test
  void contradictorySettingsAreRefused() {
    var first = new Migration("first", false, tree -> {});
    var spaced = new Migration("first (compatible)", false, tree -> {});
    var score = new Score(0, 0);
    List<Runnable> contradictions =
        List.of(
            () -> binary(new ObjectMapper()),
            () -> binary(null, first),
            () -> schema(score, first, first),
            () -> schema(score, spaced),
            () -> limited(score, SchemaSettings.MAX_BYTES + 1));
    for (Runnable contradiction : contradictions) {
      assertThatThrownBy(contradiction::run).isInstanceOf(IllegalArgumentException.class);
    }
  }
}
