package dev.escrow.internal.codec;

import static dev.escrow.internal.codec.Stores.accept;
import static dev.escrow.internal.codec.Stores.schema;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The copy that a check leaves behind is reused, and must be as private as a decoded one. */
class CopiesTest {
  static final class Bag {
    public List<String> items = new ArrayList<>();
  }

  @Test
  void everyCallerGetsACopyOfItsOwn() {
    Bag given = new Bag();
    Checked<Bag> checked = accept(schema(new Bag()), holding(given, "axe"));

    holding(given, "kept by the game");
    Bag first = holding(checked.get(), "added to a copy");

    assertThat(first.items).containsExactly("axe", "added to a copy");
    assertThat(checked.get().items).containsExactly("axe");
  }

  @Test
  void whatAValidatorDoesToItsArgumentReachesNobody() {
    var meddling = new Validator<Bag>("meddles", bag -> bag.items.add("smuggled"));
    Schema<Bag> schema = schema(new Bag(), null, null, SchemaSettings.MAX_BYTES, List.of(meddling));

    assertThat(accept(schema, holding(new Bag(), "axe")).get().items).containsExactly("axe");
  }

  private static Bag holding(Bag bag, String item) {
    bag.items.add(item);
    return bag;
  }
}
