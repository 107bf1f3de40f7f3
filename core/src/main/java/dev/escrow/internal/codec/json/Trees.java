package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.std.JsonNodeDeserializer;
import com.fasterxml.jackson.databind.deser.std.StdDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads a JSON tree whose numbers have all their digits. */
final class Trees<N extends JsonNode> extends StdDeserializer<N> {
  private static final long serialVersionUID = 1;

  private final Class<N> type;

  Trees(Class<N> type) {
    super(type);
    this.type = type;
  }

  @Override
  public N deserialize(JsonParser in, DeserializationContext context) throws IOException {
    JsonNode tree = read(in, context);
    return type.isInstance(tree)
        ? type.cast(tree)
        : context.reportInputMismatch(this, "another kind of node");
  }

  @Override
  public Object deserializeWithType(
      JsonParser in, DeserializationContext context, TypeDeserializer cases) throws IOException {
    return cases.deserializeTypedFromAny(in, context);
  }

  @Override
  public @Nullable N getNullValue(DeserializationContext context) {
    return type == JsonNode.class ? type.cast(NullNode.getInstance()) : null;
  }

  private static JsonNode read(JsonParser in, DeserializationContext context) throws IOException {
    return switch (in.currentToken()) {
      case START_OBJECT, FIELD_NAME, END_OBJECT -> readObject(in, context);
      case START_ARRAY -> readArray(in, context);
      case VALUE_NUMBER_FLOAT -> readFraction(in, context);
      default -> JsonNodeDeserializer.getDeserializer(JsonNode.class).deserialize(in, context);
    };
  }

  /** Jackson may have consumed the object's start, to look for a type's name. */
  private static JsonNode readObject(JsonParser in, DeserializationContext context)
      throws IOException {
    ObjectNode object = context.getNodeFactory().objectNode();
    JsonToken token = in.isExpectedStartObjectToken() ? in.nextToken() : in.currentToken();
    for (; token == JsonToken.FIELD_NAME; token = in.nextToken()) {
      String name = MapKeys.requireReadable(in.currentName());
      in.nextToken();
      if (object.replace(name, read(in, context)) != null) {
        context.reportInputMismatch(ObjectNode.class, "a repeated name");
      }
    }
    return object;
  }

  private static JsonNode readArray(JsonParser in, DeserializationContext context)
      throws IOException {
    ArrayNode array = context.getNodeFactory().arrayNode();
    while (in.nextToken() != JsonToken.END_ARRAY) {
      array.add(read(in, context));
    }
    return array;
  }

  /** A number's value as it is written. Before JDK 19, a double's own digits may be others. */
  static BigDecimal valueOf(JsonNode number) {
    return number.isDouble()
        ? new BigDecimal(NumberOutput.toString(number.doubleValue(), true))
        : number.decimalValue();
  }

  /** Gives the kind of node that the mapper asks for, unless only the other keeps the text. */
  private static JsonNode readFraction(JsonParser in, DeserializationContext context)
      throws IOException {
    String text = in.getText();
    var decimal = new BigDecimal(text);
    if (context.isEnabled(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
        && decimal.toString().equals(text)) {
      return DecimalNode.valueOf(decimal);
    }
    boolean negativeZero = decimal.signum() == 0 && text.startsWith("-");
    double binary = Double.parseDouble(text);
    return negativeZero || NumberOutput.toString(binary, true).equals(text)
        ? DoubleNode.valueOf(binary)
        : DecimalNode.valueOf(decimal);
  }
}
