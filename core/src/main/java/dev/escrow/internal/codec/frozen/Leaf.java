package dev.escrow.internal.codec.frozen;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.escrow.internal.codec.json.Json;
import dev.escrow.internal.codec.value.Fields;
import dev.escrow.internal.codec.value.Refusal;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An immutable value with no parts. Jackson reads back each new one, bar the very simplest. */
final class Leaf implements Shape {
  private static final Set<Class<?>> OPTIONALS =
      Set.of(OptionalInt.class, OptionalLong.class, OptionalDouble.class);
  private static final Set<Class<?>> OTHERS =
      Set.of(String.class, BigDecimal.class, BigInteger.class, UUID.class, URI.class, Locale.class);

  /** Far below the parser's limit on names. */
  private static final int SURELY_READABLE_KEY = 1000;

  private final Class<?> type;
  private final JavaType asValue;
  private final JavaType asKey;

  Leaf(Class<?> declared) {
    type = declared.isPrimitive() ? ClassUtil.wrapperType(declared) : declared;
    asValue = Json.STANDARD.typeOf(type);
    asKey = TypeFactory.defaultInstance().constructMapType(Map.class, type, Integer.class);
  }

  static boolean covers(Class<?> type) {
    boolean isTime =
        type.getPackageName().equals(ZoneId.class.getPackageName())
            && (type == ZoneId.class || Modifier.isFinal(type.getModifiers()))
            && !type.isArray();
    return ClassUtil.primitiveType(type) != null
        || type.isEnum()
        || isTime
        || OPTIONALS.contains(type)
        || OTHERS.contains(type);
  }

  @Override
  public Object freeze(Object value, @Nullable Object prior, Pass pass) {
    requireImmutable(value);
    if (prior != null && value.equals(prior)) {
      return prior;
    } else if (pass.isVerifying()) {
      pass.grow(checkedSize(value) - (prior == null ? 0 : sizeOf(prior)));
    }
    return value;
  }

  /** Checks and counts a map's new key, which Jackson does not write as it does a value. */
  void admitKey(Object key, Pass pass) {
    requireImmutable(key);
    if (pass.isVerifying()) {
      pass.grow(
          key instanceof String text && text.length() <= SURELY_READABLE_KEY && isVerbatim(text)
              ? text.length() + 2
              : readBack(Map.of(key, 0), asKey));
    }
  }

  @Override
  public boolean readsNullAsNull() {
    return !OPTIONALS.contains(type);
  }

  @Override
  public boolean isFrozenCopy(Object copy, Object frozen) {
    return copy.getClass() == frozen.getClass() && copy.equals(frozen);
  }

  /** A game's subclass of BigDecimal, say, need not be immutable. */
  private void requireImmutable(Object value) {
    Pass.require(
        value.getClass() == type
            || (type.isInstance(value) && (type.isEnum() || Fields.isJdk(value.getClass()))));
  }

  /** The exact size of a value that has been checked before. */
  int sizeOf(Object checked) {
    int size = sizeIfSimple(checked);
    return size > 0 ? size : Json.STANDARD.bind(asValue).write(checked, Pass.MOST_GROWTH).length;
  }

  private int checkedSize(Object value) {
    int size = sizeIfSimple(value);
    return size > 0 ? size : readBack(value, asValue);
  }

  /** The size of a value that is written as it prints, and surely reads back. Otherwise zero. */
  private static int sizeIfSimple(Object value) {
    if (value instanceof Long || value instanceof Integer || value instanceof Boolean) {
      return value.toString().length();
    }
    return value instanceof String text && isVerbatim(text) ? text.length() + 2 : 0;
  }

  private static boolean isVerbatim(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        return false;
      }
    }
    return true;
  }

  private static int readBack(Object value, JavaType type) {
    Json.Binding binding = Json.STANDARD.bind(type);
    byte[] bytes = binding.write(value, Pass.MOST_GROWTH);
    Json.STANDARD.equality().require(value, binding.read(bytes, Refusal::invalid));
    return bytes.length;
  }
}
