package dev.escrow.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.error.CorruptDataException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.internal.format.Records.Sample;
import dev.escrow.storage.Item;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class RecordPropertiesTest {
  private static final List<Value> ONE_OF_EACH_TYPE =
      List.of(
          new Value.Text("x"),
          new Value.Whole(7),
          new Value.Bytes(new byte[] {1}),
          new Value.Values(List.of()),
          new Value.Fields(Map.of()));

  /** Fields that no valid record lacks where another has them. */
  private static final Set<String> REQUIRED =
      Set.of(
          "format",
          "server",
          "lockTtl",
          "txTtl",
          "epoch",
          "seq",
          "tx",
          "draft",
          "zstd",
          "snapshot",
          "chunks",
          "writes",
          "excess",
          "kind",
          "bytes",
          "winner",
          "entry",
          "time",
          "touched");

  @Property(tries = 300, seed = "1")
  void everyRecordReadsBackEqual(@ForAll long seed) {
    for (Sample sample : new Records(seed).oneOfEach()) {
      assertThat(sample.parse().apply(sample.item())).isEqualTo(sample.expected());
    }
  }

  @Property(tries = 50, seed = "2")
  void aNewerFormatIsRefusedWhateverItsFields(
      @ForAll long seed, @ForAll @LongRange(min = FieldReader.FORMAT + 1) long format) {
    for (Sample sample : new Records(seed).oneOfEach()) {
      for (Map<String, Value> rest : List.of(sample.item().fields(), Map.<String, Value>of())) {
        Value newer = with(rest, Proposal.FORMAT, new Value.Whole(format));

        assertThatThrownBy(() -> parse(sample, newer))
            .isInstanceOf(IncompatibleDataException.class)
            .hasMessageContaining("format " + format);
      }
    }
  }

  @Property(tries = 40, seed = "3")
  void aFieldOfAnotherTypeNeverReadsAsAnotherRecord(@ForAll long seed) {
    requireCorruptOrUnchanged(
        seed,
        (name, value) -> ONE_OF_EACH_TYPE.stream().filter(it -> it.getClass() != value.getClass()));
  }

  @Property(tries = 60, seed = "4")
  void aNegativeNumberNeverReadsAsAnotherRecord(@ForAll long seed) {
    requireCorruptOrUnchanged(
        seed,
        (name, value) ->
            value instanceof Value.Whole ? Stream.of(new Value.Whole(-1)) : Stream.empty());
  }

  @Property(tries = 60, seed = "5")
  void aRecordWithoutARequiredFieldNeverReadsAsAnother(@ForAll long seed) {
    requireCorruptOrUnchanged(
        seed, (name, value) -> REQUIRED.contains(name) ? Stream.of((Value) null) : Stream.empty());
  }

  @Property(tries = 100, seed = "6")
  void anAbsurdChunkCountOrABrokenLinkIsRefused(@ForAll long seed) {
    requireCorruptOrUnchanged(
        seed,
        (name, value) ->
            switch (name) {
              case "chunks" -> Stream.of(new Value.Whole(1L << 32), new Value.Whole(1_000_000));
              case "tx", "last", "previous", "key", "kind" ->
                  Stream.of(new Value.Text(""), new Value.Text("other#x y"));
              default -> Stream.empty();
            });
  }

  /** Tries each replacement of each field, at any depth. Null removes the field. */
  private static void requireCorruptOrUnchanged(
      long seed, BiFunction<String, Value, Stream<Value>> replacements) {
    for (Sample sample : new Records(seed).oneOfEach()) {
      for (Value damaged :
          damage(new Value.Fields(sample.item().fields()), replacements).toList()) {
        try {
          assertThat(parse(sample, damaged)).as("%s", damaged).isEqualTo(sample.expected());
        } catch (CorruptDataException refused) {
          assertThat(refused).hasMessageContaining("is missing or damaged");
        }
      }
    }
  }

  private static Stream<Value> damage(
      Value value, BiFunction<String, Value, Stream<Value>> replacements) {
    if (value instanceof Value.Fields record) {
      return record.fields().entrySet().stream()
          .filter(field -> !field.getKey().startsWith("game.")) // An attribute may be anything.
          .flatMap(
              field ->
                  Stream.concat(
                          replacements.apply(field.getKey(), field.getValue()),
                          damage(field.getValue(), replacements))
                      .map(other -> with(record.fields(), field.getKey(), other)));
    }
    List<Value> elements = value instanceof Value.Values list ? list.values() : List.of();
    return IntStream.range(0, elements.size())
        .boxed()
        .flatMap(
            index ->
                Stream.concat(
                        replacements.apply("", elements.get(index)),
                        damage(elements.get(index), replacements))
                    .map(other -> with(elements, index, other)));
  }

  private static Value with(Map<String, Value> fields, String name, Value value) {
    Map<String, Value> changed = new HashMap<>(fields);
    changed.compute(name, (same, old) -> value);
    return new Value.Fields(changed);
  }

  private static Value with(List<Value> elements, int index, Value value) {
    List<Value> changed = new ArrayList<>(elements);
    changed.set(index, value);
    return new Value.Values(changed);
  }

  private static Object parse(Sample sample, Value fields) {
    Item item = sample.item();
    return sample
        .parse()
        .apply(new Item(item.key(), item.version(), ((Value.Fields) fields).fields()));
  }
}
