package dev.escrow.internal.codec;

import static dev.escrow.internal.codec.Stores.ALICE;
import static dev.escrow.internal.codec.Stores.accept;
import static dev.escrow.internal.codec.Stores.limited;
import static dev.escrow.internal.codec.Stores.logged;
import static dev.escrow.internal.codec.Stores.open;
import static dev.escrow.internal.codec.Stores.reopen;
import static dev.escrow.internal.codec.Stores.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.escrow.error.InvalidDataException;
import dev.escrow.error.TooLargeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class RefusalTest {
  private static <T> void refused(T template, T value, String... words) {
    Schema<T> schema = schema(template);
    Throwable failure = catchThrowable(() -> accept(schema, value));
    assertThat(failure).isInstanceOf(InvalidDataException.class).hasMessageContainingAll(words);
    assertThat(logged(failure)).contains("alice").doesNotContain("secret");
  }

  record Offer(double price) {}

  record Shop(List<Offer> offers, Map<String, Float> rates) {}

  @Test
  void nanAndInfinityAreRefusedWithTheirPath() {
    var empty = new Shop(List.of(), Map.of());
    var offers = List.of(new Offer(1), new Offer(Double.NaN));
    refused(empty, new Shop(offers, Map.of()), "offers[1].price is NaN or infinite");
    refused(
        empty, new Shop(List.of(), Map.of("secret", Float.POSITIVE_INFINITY)), "rates[*] is NaN");
  }

  record Position(int x, int y) {}

  record World(Map<Position, String> blocks) {}

  @Test
  void aMapKeyThatCannotBeReadIsRefusedWhileTheMapIsStillEmpty() {
    assertThatThrownBy(() -> schema(new World(Map.of())))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContainingAll("template", "map keys", "Position");
  }

  record Name(String text) {}

  record Named(Map<Name, Integer> byName, Map<String, Integer> byText) {}

  @Test
  void mapKeysThatWriteButDoNotReadBackAreRefused() {
    var empty = new Named(Map.of(), Map.of());
    refused(empty, new Named(Map.of(new Name("secret"), 1), Map.of()), "byName[*] has a key");
    refused(empty, new Named(Map.of(), Map.of("secret\ud800", 1)), "byText", "Unicode");
    refused(empty, new Named(Map.of(), Map.of("secret".repeat(9000), 1)), "byText", "too long");
  }

  record Loose(Object anything) {}

  @Test
  void anUntypedValueThatWouldChangeItsTypeIsRefused() {
    refused(new Loose(1), new Loose(5L), "anything is a java.lang.Long", "java.lang.Integer");
    refused(new Loose(1), new Loose(new Name("secret")), "anything", "Name");
    refused(new Loose(1), new Loose(Map.of(7, "secret")), "anything[*] has a key");
  }

  static class Pet {
    public String name = "rex";
    private int hunger;

    void starve() {
      hunger++;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Pet pet && pet.name.equals(name);
    }

    @Override
    public int hashCode() {
      return name.hashCode();
    }

    @Override
    public String toString() {
      return name + hunger;
    }
  }

  static class Dragon extends Pet {}

  record Owner(Pet pet) {}

  @Test
  void stateThatIsNotStoredIsRefusedEvenIfEqualsOverlooksIt() {
    var hungry = new Pet();
    hungry.starve();
    refused(new Owner(new Pet()), new Owner(hungry), "pet.hunger would not read back", "transient");
    refused(new Owner(new Pet()), new Owner(new Dragon()), "pet is a", "Dragon");
  }

  record Ranked(SortedSet<String> names) {}

  @Test
  void anOrderThatWouldBeLostIsRefused() {
    var reversed = new TreeSet<String>(Comparator.reverseOrder());
    reversed.addAll(List.of("a", "secret"));
    refused(new Ranked(new TreeSet<>()), new Ranked(reversed), "names", "comparator");
  }

  record Box(List<Box> inside) {}

  private static Box nested(int boxes, int copies) {
    var box = new Box(List.of());
    for (int i = 1; i < boxes; i++) {
      box = new Box(Collections.nCopies(copies, box));
    }
    return box;
  }

  @Test
  void nestingIsLimitedAndCyclesAreRefused() {
    Box empty = nested(1, 1);
    assertThat(accept(schema(empty), nested(100, 1)).get()).isEqualTo(nested(100, 1));
    refused(empty, nested(101, 1), "inside[0].inside[0]", "200 levels");
    refused(empty, nested(100_000, 1), "200 levels");
    var cycle = new Box(new ArrayList<>());
    cycle.inside.add(cycle);
    refused(empty, cycle, "contains itself");
  }

  @Test
  void aValueThatRepeatsItsPartsWithoutEndIsRefused() {
    assertThatThrownBy(() -> accept(schema(nested(1, 1)), nested(60, 2)))
        .isInstanceOf(TooLargeException.class);
  }

  @Test
  void theSizeLimitIsExact() {
    int overhead = "{'text':''}".length();
    for (int limit : new int[] {1000, SchemaSettings.MAX_BYTES}) {
      Schema<Name> schema = limited(new Name(""), limit);
      assertThat(accept(schema, new Name("x".repeat(limit - overhead))).bytes()).hasSize(limit);
      assertThatThrownBy(() -> accept(schema, new Name("x".repeat(limit - overhead - 1) + "é")))
          .isInstanceOf(TooLargeException.class)
          .hasMessageContaining((limit + 1) + " bytes, over the limit of " + limit);
    }
  }

  @Test
  void aLoweredLimitDoesNotLockAPlayerOut() {
    var large = accept(schema(new Name("")), new Name("x".repeat(100)));
    Schema<Name> strict = limited(new Name(""), 50);
    Checked<Name> opened = reopen(strict, large);
    assertThat(strict.accept(ALICE, opened, new Name("short")).get().text).isEqualTo("short");
  }

  @Test
  void aValidatorIsNamedAndWhatItThrowsIsNotQuoted() {
    var numeric = new Validator<Name>("is positive", name -> Integer.parseInt(name.text) > 0);
    Schema<Name> schema = schema(new Name("1"), null, null, 100, List.of(numeric));

    assertThatThrownBy(() -> accept(schema, new Name("0")))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContaining("validator \"is positive\"");
    Throwable onLoad = catchThrowable(() -> open(schema, "{'text':'secret'}"));
    assertThat(onLoad).isInstanceOf(InvalidDataException.class);
    assertThat(logged(onLoad))
        .contains("NumberFormatException", "parseInt")
        .doesNotContain("secret");
    assertThatThrownBy(() -> schema(new Name("0"), null, null, 100, List.of(numeric)))
        .isInstanceOf(InvalidDataException.class);
  }

  @Test
  void nullAndAnOversizedTemplateAreRefused() {
    refused(new Name(""), null, "is null");
    assertThatThrownBy(() -> limited(new Name("long"), 5)).isInstanceOf(InvalidDataException.class);
  }

  sealed interface Twins {}

  interface Left {
    record Twin() implements Twins {}
  }

  interface Right {
    record Twin() implements Twins {}
  }

  record Family(List<Twins> twins) {}

  @Test
  void twoCasesOfOneNameAreRefusedAtOnce() {
    assertThatThrownBy(() -> schema(new Family(List.of())))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContaining("one simple name");
  }
}
