package dev.escrow.dynamodb;

import static dev.escrow.internal.text.Texts.quote;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Turns items into DynamoDB's attributes, within its limits, and back. */
final class Attributes {
  static final String PARTITION = "pk";
  static final String SORT = "sk";
  static final String EPOCH = "epoch";
  static final String SEQUENCE = "seq";

  private static final Set<String> RESERVED = Set.of(PARTITION, SORT, EPOCH, SEQUENCE);

  /** Global tables of version 2017.11.29 add attributes with this prefix to every item. */
  private static final String REPLICATION_PREFIX = "aws:rep:";

  private Attributes() {}

  static Map<String, AttributeValue> of(Key key) {
    Limits.check(key);
    return Map.of(PARTITION, text(key.partition()), SORT, text(key.sort()));
  }

  static Map<String, AttributeValue> of(Item item) {
    Map<String, AttributeValue> attributes = new HashMap<>(of(item.key()));
    Limits.check(item);
    attributes.put(EPOCH, number(item.version().epoch()));
    attributes.put(SEQUENCE, number(item.version().sequence()));
    item.fields()
        .forEach(
            (name, value) -> {
              if (RESERVED.contains(name)) {
                throw new Unfit("the field name " + name + " is reserved");
              } else if (name.equals(Proposal.RULED_OUT)) {
                putRuledOut(attributes, value);
              } else {
                attributes.put(name, of(value));
              }
            });
    return attributes;
  }

  /** A ruling adds to a string set, so a rewritten record keeps that type. No set is empty. */
  private static void putRuledOut(Map<String, AttributeValue> attributes, Value value) {
    if (!(value instanceof Value.Values listed)
        || !listed.values().stream().allMatch(Value.Text.class::isInstance)) {
      throw new Unfit("the field " + Proposal.RULED_OUT + " must be a list of texts");
    }
    List<String> attempts =
        listed.values().stream().map(each -> ((Value.Text) each).text()).distinct().toList();
    if (!attempts.isEmpty()) {
      attributes.put(Proposal.RULED_OUT, AttributeValue.fromSs(attempts));
    }
  }

  static AttributeValue of(Value value) {
    if (value instanceof Value.Text text) {
      return text(text.text());
    } else if (value instanceof Value.Whole whole) {
      return number(whole.number());
    } else if (value instanceof Value.Bytes bytes) {
      return AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(bytes.array()));
    } else if (value instanceof Value.Values listed) {
      List<AttributeValue> elements = new ArrayList<>(listed.values().size());
      listed.values().forEach(element -> elements.add(of(element)));
      return AttributeValue.fromL(elements);
    }
    Map<String, AttributeValue> members = new HashMap<>();
    ((Value.Fields) value).fields().forEach((name, member) -> members.put(name, of(member)));
    return AttributeValue.fromM(members);
  }

  static AttributeValue text(String text) {
    return AttributeValue.fromS(text);
  }

  static AttributeValue number(long number) {
    return AttributeValue.fromN(Long.toString(number));
  }

  static Key toKey(Map<String, AttributeValue> attributes) {
    AttributeValue partition = attributes.get(PARTITION);
    AttributeValue sort = attributes.get(SORT);
    if (partition == null || partition.s() == null || sort == null || sort.s() == null) {
      throw new Unfit("the table's keys are not the strings pk and sk");
    }
    return new Key(partition.s(), sort.s());
  }

  static Item toItem(Map<String, AttributeValue> attributes) {
    Key key = toKey(attributes);
    try {
      Version version = new Version(counter(attributes, EPOCH), counter(attributes, SEQUENCE));
      Map<String, Value> fields = new HashMap<>();
      attributes.forEach(
          (name, attribute) -> {
            if (name.equals(Proposal.RULED_OUT)) {
              fields.put(name, ruledOut(attribute));
            } else if (!RESERVED.contains(name) && !name.startsWith(REPLICATION_PREFIX)) {
              fields.put(name, toValue(name, attribute));
            }
          });
      return new Item(key, version, fields);
    } catch (Unfit e) {
      throw damaged(key, String.valueOf(e.getMessage()));
    }
  }

  /** As {@link #toItem}, but of a foreign or damaged item it keeps what it can, and no format. */
  static Item toScannedItem(Map<String, AttributeValue> attributes) {
    Key key = toKey(attributes);
    try {
      return toItem(attributes);
    } catch (Unfit foreign) {
      Map<String, Value> fields = new HashMap<>();
      attributes.forEach(
          (name, attribute) -> {
            if (!RESERVED.contains(name) && !name.equals(Proposal.FORMAT)) {
              ifFit(() -> toValue(name, attribute)).ifPresent(value -> fields.put(name, value));
            }
          });
      Version version =
          ifFit(() -> new Version(counter(attributes, EPOCH), counter(attributes, SEQUENCE)))
              .orElse(new Version(0, 0));
      return new Item(key, version, fields);
    }
  }

  private static <T> Optional<T> ifFit(Supplier<T> conversion) {
    try {
      return Optional.of(conversion.get());
    } catch (Unfit unfit) {
      return Optional.empty();
    }
  }

  static Unfit damaged(Key key, String reason) {
    return new Unfit(
        "the item at pk %s, sk %s is damaged or is not Escrow's: %s"
            .formatted(quote(key.partition()), quote(key.sort()), reason));
  }

  private static long counter(Map<String, AttributeValue> attributes, String name) {
    AttributeValue attribute = attributes.get(name);
    long counter = whole(name, attribute == null ? null : attribute.n());
    if (counter < 0) {
      throw new Unfit(quote(name) + " is negative");
    }
    return counter;
  }

  private static long whole(String name, @Nullable String number) {
    try {
      return Long.parseLong(String.valueOf(number));
    } catch (NumberFormatException e) {
      throw new Unfit(quote(name) + " is missing or is not a 64-bit whole number");
    }
  }

  private static Value ruledOut(AttributeValue attribute) {
    if (!attribute.hasSs()) {
      throw new Unfit(Proposal.RULED_OUT + " is not a string set");
    }
    return new Value.Values(attribute.ss().stream().sorted().<Value>map(Value.Text::new).toList());
  }

  /** Failures name only the top-level field: names inside it may be a player's. */
  private static Value toValue(String field, AttributeValue attribute) {
    if (attribute.s() != null) {
      return new Value.Text(attribute.s());
    } else if (attribute.n() != null) {
      return new Value.Whole(whole(field, attribute.n()));
    } else if (attribute.b() != null) {
      return new Value.Bytes(attribute.b().asByteArrayUnsafe());
    } else if (attribute.hasL()) {
      List<Value> elements = new ArrayList<>(attribute.l().size());
      attribute.l().forEach(element -> elements.add(toValue(field, element)));
      return new Value.Values(elements);
    } else if (attribute.hasM()) {
      Map<String, Value> members = new HashMap<>();
      attribute.m().forEach((name, member) -> members.put(name, toValue(field, member)));
      return new Value.Fields(members);
    }
    throw new Unfit(quote(field) + " holds a type that Escrow never writes");
  }
}
