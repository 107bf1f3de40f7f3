package dev.escrow.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Holds {@link Item#size()} to AWS's published rules, worked out from what is really sent. */
class ItemSizeTest {
  @Property(seed = "1", tries = 500)
  void theSizeNeverErrsLowAndIsHighOnlyForNumbers(@ForAll("items") Item item) {
    Map<String, AttributeValue> sent = Attributes.of(item);
    int actual = sizeOf(sent);

    assertThat(item.size()).isBetween(actual, actual + 11 * numbersIn(fromM(sent)));
  }

  @Property(seed = "2", tries = 500)
  void attributesReadBackAsTheItem(@ForAll("items") Item item) {
    assertThat(Attributes.toItem(Attributes.of(item))).isEqualTo(item);
  }

  @Property(seed = "3", tries = 100)
  void theLimitIsExactToTheByte(@ForAll("items") Item item) {
    int room = Limits.ITEM_BYTES - padded(item, 0).size();

    assertThat(sizeOf(Attributes.of(padded(item, room)))).isLessThanOrEqualTo(Limits.ITEM_BYTES);
    assertThatThrownBy(() -> Attributes.of(padded(item, room + 1))).isInstanceOf(Unfit.class);
  }

  @Property(seed = "4", tries = 100)
  void aCursorReadsBackAsItsKey(@ForAll("items") Item item) {
    assertThat(Cursors.toKey(Cursors.of(item.key()))).isEqualTo(item.key());
  }

  @Property(seed = "5", tries = 100)
  void rulingsAreNeverLargerAsASet(@ForAll("names") String first, @ForAll("names") String second) {
    Key key = new Key("p", "s");
    Item record = new Proposal(key, first, null, 1, 1, 1).applyTo(null);
    record = new Proposal(key, second, null, 1, 1, 1).applyTo(record);

    assertThat(record.size()).isGreaterThanOrEqualTo(sizeOf(Attributes.of(record)));
  }

  @Provide
  Arbitrary<Item> items() {
    Arbitrary<Long> counters = Arbitraries.longs().greaterOrEqual(0);
    return Combinators.combine(names(), names(), counters, counters, fields(values(3)))
        .as((pk, sk, epoch, seq, all) -> new Item(new Key(pk, sk), new Version(epoch, seq), all));
  }

  /** Characters of one to four bytes. */
  @Provide
  Arbitrary<String> names() {
    return Arbitraries.of("a", "\0", "\"", "é", "剣", "😀")
        .list()
        .ofMinSize(1)
        .ofMaxSize(12)
        .map(characters -> String.join("", characters));
  }

  private Arbitrary<Value> values(int depth) {
    Arbitrary<Value> plain =
        Arbitraries.oneOf(
            Arbitraries.just(new Value.Text("")),
            names().map(Value.Text::new),
            Arbitraries.longs().map(Value.Whole::new),
            Arbitraries.bytes().array(byte[].class).ofMinSize(1).map(Value.Bytes::new));
    if (depth == 0) {
      return plain;
    }
    Arbitrary<Value> inner = values(depth - 1);
    return Arbitraries.oneOf(
        plain,
        inner.list().ofMaxSize(4).map(Value.Values::new),
        fields(inner).map(Value.Fields::new));
  }

  private Arbitrary<Map<String, Value>> fields(Arbitrary<Value> values) {
    return Arbitraries.maps(names(), values).ofMaxSize(4);
  }

  private static Item padded(Item item, int bytes) {
    Map<String, Value> fields = new HashMap<>(item.fields());
    fields.put("padding", new Value.Bytes(new byte[bytes]));
    return new Item(item.key(), item.version(), fields);
  }

  private static int sizeOf(Map<String, AttributeValue> attributes) {
    return attributes.entrySet().stream()
        .mapToInt(named -> utf8(named.getKey()) + sizeOf(named.getValue()))
        .sum();
  }

  private static int sizeOf(AttributeValue value) {
    return switch (value.type()) {
      case S -> utf8(value.s());
      case B -> value.b().asByteBuffer().remaining();
      case N -> sizeOf(new BigDecimal(value.n()));
      case SS -> value.ss().stream().mapToInt(ItemSizeTest::utf8).sum();
      case L -> 3 + value.l().stream().mapToInt(element -> 1 + sizeOf(element)).sum();
      case M -> 3 + value.m().size() + sizeOf(value.m());
      default -> throw new AssertionError(value.type());
    };
  }

  /** One byte, one for each pair of digits up to the last that is not 00, and one for a minus. */
  private static int sizeOf(BigDecimal number) {
    String digits = number.abs().toPlainString().replaceFirst("(00)+$", "");
    return 1 + (digits.length() + 1) / 2 + (number.signum() < 0 ? 1 : 0);
  }

  private static int utf8(String text) {
    return text.codePoints().map(c -> c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4).sum();
  }

  private static int numbersIn(AttributeValue value) {
    return (value.n() == null ? 0 : 1)
        + Stream.concat(value.l().stream(), value.m().values().stream())
            .mapToInt(ItemSizeTest::numbersIn)
            .sum();
  }
}
