package dev.escrow.internal.codec;

import static dev.escrow.internal.codec.Stores.ALICE;
import static dev.escrow.internal.codec.Stores.schema;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.error.InvalidDataException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** A bound that is too low breaks the limit, and one that drifts up makes updates near it slow. */
class SizeBoundTest {
  private static final int STEPS = 200;

  record Stats(
      long coins,
      Integer level,
      boolean banned,
      double speed,
      String title,
      TimeUnit unit,
      Optional<Instant> seen) {}

  record Player(Stats stats, List<Integer> scores, Map<String, Long> counts) {}

  private static final Schema<Player> PLAYERS =
      schema(
          new Player(
              new Stats(0, null, false, 0, null, null, Optional.empty()),
              List.of(1, 2, 3),
              Map.of("wood", 0L, "ore", 0L)));

  @Property(tries = 30, seed = "1")
  void changesOfScalarsKeepTheBoundExact(@ForAll long seed) {
    var random = new Random(seed);
    Checked<Player> current = PLAYERS.template();
    for (int step = 0; step < STEPS; step++) {
      current = PLAYERS.accept(ALICE, current, withOtherScalars(current.get(), random));

      assertThat(boundOf(current)).isEqualTo(trueSize(PLAYERS, current));
    }
  }

  @Property(tries = 60, seed = "2")
  void theBoundIsNeverBelowTheSizeThoughNothingIsWritten(@ForAll long seed) {
    Schema<Edits.Profile> schema = schema(Edits.EMPTY);
    var edits = new Edits(seed);
    Checked<Edits.Profile> current = schema.template();
    int accepted = 0;
    for (int step = 0; step < STEPS / 2; step++) {
      try {
        current = schema.accept(ALICE, current, edits.edit(current.get()));
      } catch (InvalidDataException unstorable) {
        continue;
      }
      accepted++;
      assertThat(boundOf(current)).isGreaterThanOrEqualTo(trueSize(schema, current));
    }
    assertThat(accepted).isPositive();
  }

  private static long boundOf(Checked<?> value) {
    return ((Frozen<?>) value).sizeBound();
  }

  /** Encodes a twin, since encoding the value itself would correct its bound. */
  private static <T> long trueSize(Schema<T> schema, Checked<T> value) {
    return schema.accept(ALICE, schema.template(), value.get()).bytes().length;
  }

  private static Player withOtherScalars(Player player, Random random) {
    long whole = random.nextLong() >> random.nextInt(64);
    List<Integer> scores = new ArrayList<>(player.scores);
    scores.set(random.nextInt(scores.size()), (int) whole | 1024);
    Map<String, Long> counts = new LinkedHashMap<>(player.counts);
    counts.put(random.nextBoolean() ? "wood" : "ore", whole);
    var stats =
        new Stats(
            whole,
            random.nextBoolean() ? null : (int) whole,
            random.nextBoolean(),
            random.nextDouble() * whole,
            random.nextBoolean()
                ? null
                : List.of("a", "é", "\"", "\0", "😀")
                    .get(random.nextInt(5))
                    .repeat(random.nextInt(9)),
            random.nextBoolean() ? null : List.of(TimeUnit.values()).get(random.nextInt(7)),
            Optional.of(Instant.ofEpochMilli(random.nextInt())).filter(at -> random.nextBoolean()));
    return new Player(stats, scores, random.nextBoolean() ? counts : Map.copyOf(counts));
  }
}
