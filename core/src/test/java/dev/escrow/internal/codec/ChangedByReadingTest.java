package dev.escrow.internal.codec;

import static dev.escrow.internal.codec.Stores.json;
import static dev.escrow.internal.codec.Stores.open;
import static dev.escrow.internal.codec.Stores.schema;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.Codec;
import dev.escrow.error.IncompatibleDataException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ChangedByReadingTest {
  private static void refused(Schema<?> schema, String stored, String path) {
    assertThatThrownBy(() -> open(schema, stored))
        .isInstanceOf(IncompatibleDataException.class)
        .hasMessageContaining(path + " would be changed");
  }

  record Capped(double coins, Float rate) {
    Capped {
      coins = Math.min(coins, 1000);
      rate = Math.max(rate, 1);
    }
  }

  @Test
  void aFractionMayNotBeCappedOrLoseDigits() {
    var schema = schema(new Capped(0, 1f));
    refused(schema, "{'coins':250000.75,'rate':1.0}", "coins");
    refused(schema, "{'coins':1.0,'rate':0.5}", "rate");
    refused(schema, "{'coins':1.0,'rate':250000.751}", "rate");
    refused(schema, "{'coins':0.12345678901234567890123,'rate':1.0}", "coins");
  }

  @Test
  void onlyANumberThatAMigrationComputedIsRounded() {
    var third =
        new Migration("third", false, tree -> tree.put("rate", tree.get("rate").asDouble() / 3));
    var schema = schema(new Capped(0, 1f), third);

    assertThat(open(schema, "{'coins':1.0,'rate':10.0}").get().rate).isEqualTo(10f / 3);
    refused(schema, "{'coins':1.0,'rate':1.0}", "rate");
    refused(schema, "{'coins':0.12345678901234567890123,'rate':10.0}", "coins");
  }

  record Times(LocalDate day, LocalDateTime local, Instant at, Duration span, Set<LocalDate> days) {
    Times {
      at = at.truncatedTo(ChronoUnit.SECONDS);
      span = span.abs();
    }
  }

  @Test
  void noPartOfATimeIsDropped() {
    var schema = schema(new Times(null, null, Instant.EPOCH, Duration.ZERO, Set.of()));
    refused(schema, "{'day':'2026-03-01T10:15:30Z'}", "day");
    refused(schema, "{'days':['2026-03-01T10:15:30Z']}", "days[0]");
    refused(schema, "{'local':'2026-03-01T10:15:30Z'}", "local");
    refused(schema, "{'at':'2026-03-01T10:15:30+02:00'}", "at");
    refused(schema, "{'at':'2026-03-01T10:15:30.5Z'}", "at");
    refused(schema, "{'span':'PT-1S'}", "span");
    assertThat(json(open(schema, "{'local':'2026-03-01T10:15','at':'2026-03-01T10:15:30.000Z'}")))
        .contains("'2026-03-01T10:15:00'", "'2026-03-01T10:15:30Z'");
  }

  enum Rarity {
    COMMON,
    @JsonAlias({"RARE", "scarce"})
    EPIC
  }

  record Loot(Rarity best, Set<Rarity> seen, Map<Rarity, Integer> counts, Optional<Rarity> next) {}

  @Test
  void aRenamedConstantLoadsByItsAliasWhereverItIs() {
    var schema = schema(new Loot(Rarity.COMMON, Set.of(), Map.of(), Optional.empty()));
    String stored = "{'best':'RARE','seen':['RARE','COMMON'],'counts':{'RARE':2},'next':'scarce'}";

    assertThat(json(open(schema, stored)))
        .isEqualTo("{'best':'EPIC','seen':['EPIC','COMMON'],'counts':{'EPIC':2},'next':'EPIC'}");
    refused(schema, "{'counts':{'RARE':2,'EPIC':2}}", "counts[*]");
    refused(schema, "{'seen':['RARE','EPIC']}", "seen");
  }

  enum Forgiving {
    KNOWN,
    OTHER;

    @JsonCreator
    static Forgiving of(String name) {
      return name.equals("KNOWN") ? KNOWN : OTHER;
    }
  }

  record Badge(Forgiving kind) {}

  @Test
  void aCreatorMayNotTurnAnUnknownConstantIntoAnother() {
    refused(schema(new Badge(Forgiving.KNOWN)), "{'kind':'NEWER'}", "kind");
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
  @JsonSubTypes(
      @JsonSubTypes.Type(
          value = Blade.class,
          names = {"blade", "sword"}))
  interface Gear {}

  record Blade(Rarity rarity, Optional<String> rune) implements Gear {}

  record Rack(List<Gear> gear) {}

  @Test
  void aRenamedCaseLoadsByItsOtherName() {
    assertThat(
            open(schema(new Rack(List.of())), "{'gear':[{'sword':{'rarity':'RARE'}}]}").get().gear)
        .containsExactly(new Blade(Rarity.EPIC, Optional.empty()));
  }

  record Purse(long coins, Set<String> tags) {
    Purse {
      coins = Math.min(coins, 100);
    }
  }

  @Test
  void aJsonCodecMayAddAndReorderButNotChangeOrDrop() {
    var lenient = new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    Codec<Purse> codec =
        new Codec<>() {
          @Override
          public byte[] encode(Purse purse) {
            return lenient.valueToTree(purse).toString().getBytes(UTF_8);
          }

          @Override
          public Purse decode(byte[] bytes) {
            try {
              return lenient.readValue(bytes, Purse.class);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        };
    var schema = schema(new Purse(0, Set.of()), codec, null, 100, List.of());

    assertThat(open(schema, "{'tags':['b','a'],'gems':0}").get())
        .isEqualTo(new Purse(0, Set.of("a", "b")));
    refused(schema, "{'coins':500,'tags':[]}", "");
    refused(schema, "{'coins':5,'tags':[],'gems':7}", "");
  }
}
