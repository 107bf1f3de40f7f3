package dev.escrow.internal.codec;

import static dev.escrow.internal.codec.Stores.ALICE;
import static dev.escrow.internal.codec.Stores.accept;
import static dev.escrow.internal.codec.Stores.limited;
import static dev.escrow.internal.codec.Stores.reopen;
import static dev.escrow.internal.codec.Stores.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.TooLargeException;
import dev.escrow.internal.codec.Edits.Profile;
import dev.escrow.internal.codec.frozen.Freezer;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class CodecPropertiesTest {
  private static final int STEPS = 60;

  /** A store that brings a mapper reads back every value in full. */
  private static final Schema<Profile> FULL = schema(Edits.EMPTY, new ObjectMapper());

  private static final Schema<Profile> INCREMENTAL = schema(Edits.EMPTY);

  @Property(tries = 80, seed = "1")
  void checkingOnlyWhatChangedIsAsStrictAsAFullReadBack(@ForAll long seed) {
    var edits = new Edits(seed);
    Checked<Profile> current = INCREMENTAL.template();
    int vouchedFor = 0;
    for (int step = 0; step < STEPS; step++) {
      Checked<Profile> previous = current;
      Profile next = edits.edit(previous.get());
      Throwable refusal = catchThrowable(() -> accept(FULL, next));
      if (refusal != null) {
        assertThat(refusal).isInstanceOf(InvalidDataException.class);
        assertThatThrownBy(() -> INCREMENTAL.accept(ALICE, previous, next)).hasSameClassAs(refusal);
        continue;
      }
      vouchedFor += Freezer.of(Profile.class).change(previous.get(), next) == null ? 0 : 1;
      current = INCREMENTAL.accept(ALICE, previous, next);
      Checked<Profile> full = accept(FULL, next);
      assertThat(current.get()).isEqualTo(full.get());
      assertThat(((Frozen<Profile>) current).sizeBound())
          .isGreaterThanOrEqualTo(full.bytes().length);
      assertThat(current.bytes()).hasSameSizeAs(full.bytes());
      assertThat(reopen(FULL, current).get()).isEqualTo(full.get());
    }
    assertThat(vouchedFor).isPositive();
  }

  @Property(tries = 50, seed = "2")
  void theLimitHoldsToTheByteThroughEditsThatAreNeverWritten(@ForAll long seed) {
    int limit = 900;
    var edits = new Edits(seed);
    Schema<Profile> schema = limited(Edits.EMPTY, limit);
    Checked<Profile> current = schema.template();
    for (int step = 0; step < STEPS; step++) {
      Profile next = edits.edit(current.get());
      if (catchThrowable(() -> accept(FULL, next)) == null) {
        int size = accept(FULL, next).bytes().length;
        try {
          current = schema.accept(ALICE, current, next);
          assertThat(size).isLessThanOrEqualTo(limit);
        } catch (TooLargeException e) {
          assertThat(e.size()).isEqualTo(size).isGreaterThan(limit);
        }
      }
    }
  }

  record Scalars(
      String text,
      long whole,
      double real,
      float small,
      char letter,
      BigDecimal exact,
      List<String> list) {}

  @Property(tries = 300, seed = "3")
  void scalarsSurviveStorageAndMigration(
      @ForAll String text,
      @ForAll long whole,
      @ForAll double real,
      @ForAll float small,
      @ForAll char letter,
      @ForAll BigDecimal exact,
      @ForAll List<String> list) {
    var template = new Scalars("", 0, 0, 0, 'a', null, null);
    var value = new Scalars(text, whole, real, small, letter, exact, list);
    var migrating = schema(template, new Migration("nothing", false, tree -> {}));

    assertThat(reopen(migrating, accept(schema(template), value)).get()).isEqualTo(value);
  }

  @Property(tries = 50, seed = "4")
  void damagedBytesGiveATypedErrorOrAStorableValue(@ForAll long seed) {
    byte[] sound = grown(seed).bytes();
    var random = new Random(seed);
    for (int trial = 0; trial < 30; trial++) {
      byte[] damaged =
          Arrays.copyOf(sound, trial % 5 == 0 ? 1 + random.nextInt(sound.length) : sound.length);
      damaged[random.nextInt(damaged.length)] ^= (byte) (1 << random.nextInt(8));
      Checked<Profile> opened;
      try {
        opened =
            INCREMENTAL.open(
                ALICE, damaged, trial % 2 == 0 ? List.of() : List.of("new (compatible)"));
      } catch (CorruptDataException | IncompatibleDataException | InvalidDataException typed) {
        assertThat(typed.profile()).contains(ALICE);
        continue;
      }
      assertThat(reopen(FULL, opened).get()).isEqualTo(opened.get());
    }
  }

  private static Checked<Profile> grown(long seed) {
    var edits = new Edits(seed);
    Checked<Profile> current = INCREMENTAL.template();
    for (int step = 0; step < STEPS / 2; step++) {
      Profile next = edits.edit(current.get());
      if (catchThrowable(() -> accept(FULL, next)) == null) {
        current = INCREMENTAL.accept(ALICE, current, next);
      }
    }
    return current;
  }
}
