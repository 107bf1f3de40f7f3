package dev.escrow.internal.codec;

import static dev.escrow.internal.codec.Stores.accept;
import static dev.escrow.internal.codec.Stores.json;
import static dev.escrow.internal.codec.Stores.reopen;
import static dev.escrow.internal.codec.Stores.schema;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.escrow.error.InvalidDataException;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Nests every usual style of class in every other, and holds Escrow to what plain Jackson does. */
class PlainJacksonPropertiesTest {
  private static final List<ObjectMapper> MAPPERS =
      List.of(
          mapper().build(),
          mapper().propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE).build(),
          mapper().enable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY).build(),
          mapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build());
  private static final Root EMPTY = new Root(new Untyped(null));
  private static final Migration REORDER =
      new Migration("reorder", false, tree -> reverseProperties(tree));
  private static final List<Schema<Root>> WRITERS =
      MAPPERS.stream().map(mapper -> schema(EMPTY, mapper)).toList();
  private static final List<Schema<Root>> MIGRATORS =
      MAPPERS.stream()
          .map(mapper -> schema(EMPTY, null, mapper, SchemaSettings.MAX_BYTES, List.of(), REORDER))
          .toList();

  private static JsonMapper.Builder mapper() {
    return JsonMapper.builder()
        .addModules(new Jdk8Module(), new JavaTimeModule())
        .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);
  }

  record Root(Part firstPart) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonSubTypes({
    @JsonSubTypes.Type(Scalars.class),
    @JsonSubTypes.Type(Untyped.class),
    @JsonSubTypes.Type(Tree.class),
    @JsonSubTypes.Type(Many.class),
    @JsonSubTypes.Type(PublicField.class),
    @JsonSubTypes.Type(GetterOnly.class),
    @JsonSubTypes.Type(Setterless.class),
    @JsonSubTypes.Type(Created.class),
    @JsonSubTypes.Type(Built.class)
  })
  interface Part {}

  record Scalars(
      long wholeNumber, double real, float small, BigDecimal exact, Instant at, DayOfWeek day)
      implements Part {}

  record Untyped(Object anyValue) implements Part {}

  record Tree(JsonNode rootNode) implements Part {}

  record Many(List<Part> list, Set<Part> set, Map<String, Part> map, Optional<Part> maybe)
      implements Part {}

  abstract static class Bean implements Part {
    abstract Object content();

    @Override
    public final boolean equals(Object other) {
      return other instanceof Bean bean
          && bean.getClass() == getClass()
          && Objects.equals(bean.content(), content());
    }

    @Override
    public final int hashCode() {
      return Objects.hashCode(content());
    }
  }

  static class PublicField extends Bean {
    public Part innerPart;

    @Override
    Object content() {
      return innerPart;
    }
  }

  static class GetterOnly extends Bean {
    private Part innerPart;

    public Part getInnerPart() {
      return innerPart;
    }

    @Override
    Object content() {
      return innerPart;
    }
  }

  static class Setterless extends Bean {
    private final List<Part> backing = new ArrayList<>();

    public List<Part> getInnerParts() {
      return backing;
    }

    @Override
    Object content() {
      return backing;
    }
  }

  static class Created extends Bean {
    private final Part inner;

    @JsonCreator
    Created(@JsonProperty("inner") Part inner) {
      this.inner = inner;
    }

    public Part getInner() {
      return inner;
    }

    @Override
    Object content() {
      return inner;
    }
  }

  @JsonDeserialize(builder = Built.Builder.class)
  static class Built extends Bean {
    private final Part innerPart;

    private Built(Part innerPart) {
      this.innerPart = innerPart;
    }

    public Part getInnerPart() {
      return innerPart;
    }

    @Override
    Object content() {
      return innerPart;
    }

    static class Builder {
      private Part part;

      public Builder withInnerPart(Part part) {
        this.part = part;
        return this;
      }

      public Built build() {
        return new Built(part);
      }
    }
  }

  @Property(tries = 600, seed = "5")
  void whatPlainJacksonReadsBackEqualIsStoredAndLoads(@ForAll long seed) throws IOException {
    var random = new Random(seed);
    int which = random.nextInt(MAPPERS.size());
    ObjectMapper plain = MAPPERS.get(which);
    var value = new Root(part(random, 3));
    boolean survives = plain.readValue(plain.writeValueAsString(value), Root.class).equals(value);

    Checked<Root> stored;
    try {
      stored = accept(WRITERS.get(which), value);
    } catch (InvalidDataException refused) {
      assertThat(survives).as(refused.getMessage()).isFalse();
      return;
    }

    // Only a tree may come back as other nodes than it was made of.
    Root expected = survives || !json(stored).contains("Tree") ? value : stored.get();
    assertThat(reopen(WRITERS.get(which), stored).get()).isEqualTo(expected);
    assertThat(reopen(MIGRATORS.get(which), stored).get()).isEqualTo(expected);
  }

  private static Part part(Random random, int depth) {
    Supplier<Part> inner = () -> part(random, depth - 1);
    return switch (random.nextInt(depth == 0 ? 3 : 10)) {
      case 0 ->
          new Scalars(
              random.nextLong(),
              Math.scalb(random.nextDouble(), random.nextInt(-80, 80)),
              random.nextFloat(),
              decimal(random),
              Instant.ofEpochSecond(random.nextInt(), random.nextLong(2) * 1000),
              DayOfWeek.of(1 + random.nextInt(7)));
      case 1 -> new Untyped(untyped(random));
      case 2 -> new Tree(tree(random));
      case 3 -> {
        var bean = new PublicField();
        bean.innerPart = random.nextInt(4) == 0 ? null : inner.get();
        yield bean;
      }
      case 4 -> {
        var bean = new GetterOnly();
        bean.innerPart = inner.get();
        yield bean;
      }
      case 5 -> {
        var bean = new Setterless();
        bean.backing.addAll(some(random, inner));
        yield bean;
      }
      case 6 -> new Created(inner.get());
      case 7 -> new Built(inner.get());
      default -> {
        Map<String, Part> map = random.nextBoolean() ? new HashMap<>() : new LinkedHashMap<>();
        some(random, inner).forEach(part -> map.put("é\uD83D\uDE00" + random.nextInt(9), part));
        var set = new HashSet<>(some(random, inner));
        yield new Many(some(random, inner), set, map, some(random, inner).stream().findFirst());
      }
    };
  }

  private static List<Part> some(Random random, Supplier<Part> parts) {
    return Stream.generate(parts).limit(random.nextInt(3)).toList();
  }

  private static BigDecimal decimal(Random random) {
    return BigDecimal.valueOf(random.nextLong(1, 500) * 10, random.nextInt(-2, 9));
  }

  private static Object untyped(Random random) {
    return switch (random.nextInt(12)) {
      case 0 -> 5L;
      case 1 -> random.nextDouble();
      case 2 -> decimal(random);
      case 3 -> random.nextLong();
      case 4 -> List.of(untyped(random), true);
      case 5 -> Map.of("key", untyped(random));
      default -> "text" + random.nextInt(9);
    };
  }

  private static JsonNode tree(Random random) {
    var nodes = JsonNodeFactory.instance;
    return switch (random.nextInt(7)) {
      case 0 -> nodes.numberNode(decimal(random));
      case 1 -> nodes.numberNode(Math.scalb(random.nextDouble(), random.nextInt(-80, 80)));
      case 2 -> nodes.numberNode(random.nextLong());
      case 3 -> nodes.arrayNode().add(tree(random)).addNull();
      case 4 -> nodes.objectNode().put("a", 1).set("b", tree(random));
      default -> nodes.textNode("text");
    };
  }

  /** It changes no value, but the bytes are no longer those that would be written. */
  private static void reverseProperties(JsonNode node) {
    node.forEach(PlainJacksonPropertiesTest::reverseProperties);
    if (node instanceof ObjectNode object) {
      Deque<String> names = new ArrayDeque<>();
      object.fieldNames().forEachRemaining(names::addFirst);
      names.forEach(name -> object.set(name, object.remove(name)));
    }
  }
}
