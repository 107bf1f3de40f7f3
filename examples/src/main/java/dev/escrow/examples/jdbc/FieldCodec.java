package dev.escrow.examples.jdbc;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import dev.escrow.storage.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps an item's fields in one column, as CBOR, which has a type for each kind of value. */
final class FieldCodec {
  private static final ObjectMapper CBOR =
      CBORMapper.builder().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).build();

  private FieldCodec() {}

  static byte[] encode(Map<String, Value> fields) throws IOException {
    return CBOR.writeValueAsBytes(toPlain(new Value.Fields(fields)));
  }

  static Map<String, Value> decode(byte[] bytes) throws IOException {
    if (toValue(CBOR.readValue(bytes, Object.class)) instanceof Value.Fields item) {
      return item.fields();
    }
    throw new IOException("the fields are not a map");
  }

  private static Object toPlain(Value value) {
    if (value instanceof Value.Text text) {
      return text.text();
    } else if (value instanceof Value.Whole whole) {
      return whole.number();
    } else if (value instanceof Value.Bytes bytes) {
      return bytes.array();
    } else if (value instanceof Value.Values listed) {
      return listed.values().stream().map(FieldCodec::toPlain).toList();
    }
    Map<String, Object> members = new HashMap<>();
    ((Value.Fields) value).fields().forEach((name, member) -> members.put(name, toPlain(member)));
    return members;
  }

  private static Value toValue(@Nullable Object plain) throws IOException {
    if (plain instanceof String text) {
      return new Value.Text(text);
    } else if (plain instanceof Integer || plain instanceof Long) {
      return new Value.Whole(((Number) plain).longValue());
    } else if (plain instanceof byte[] bytes) {
      return new Value.Bytes(bytes);
    } else if (plain instanceof List<?> list) {
      List<Value> elements = new ArrayList<>();
      for (Object element : list) {
        elements.add(toValue(element));
      }
      return new Value.Values(elements);
    } else if (plain instanceof Map<?, ?> map) {
      Map<String, Value> members = new HashMap<>();
      for (Map.Entry<?, ?> member : map.entrySet()) {
        members.put(member.getKey().toString(), toValue(member.getValue()));
      }
      return new Value.Fields(members);
    }
    throw new IOException("a field has a type that Escrow never writes");
  }
}
