package dev.escrow.internal.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileId;
import dev.escrow.error.InvalidDataException;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.text.Redaction;
import dev.escrow.internal.text.Texts;
import dev.escrow.storage.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The values that a store puts on its heads, for the game's own index. Workers only. */
public final class Attributes<T> {
  private static final int LONGEST_TEXT = 1_024;

  private final Map<String, Function<? super T, ?>> functions;

  /** An index takes one type, so each attribute keeps the one that it first had. */
  private final Map<String, Class<?>> types = new ConcurrentHashMap<>();

  public Attributes(Map<String, Function<? super T, ?>> functions) {
    this.functions = new LinkedHashMap<>(functions);
  }

  /** Returns a name that an attribute may have, and throws on any other. */
  public static String requireName(String name) {
    if (Head.RESERVED.contains(Texts.requireName(name, "attribute's name"))) {
      throw new IllegalArgumentException("Escrow itself uses the attribute " + name);
    }
    return name;
  }

  boolean isEmpty() {
    return functions.isEmpty();
  }

  /** The attributes of a value. One that was stored before it had to be fit is left off. */
  Map<String, Value> of(T value) {
    Map<String, Value> attributes = new HashMap<>();
    functions
        .keySet()
        .forEach(
            name ->
                ifFit(name, value)
                    .flatMap(Function.identity())
                    .ifPresent(it -> attributes.put(name, it)));
    return Map.copyOf(attributes);
  }

  /**
   * Refuses a value that makes an attribute unfit. One that already was must not lock a player out.
   */
  public void check(@Nullable ProfileId profile, Supplier<Optional<T>> before, T after) {
    for (String name : functions.keySet()) {
      if (ifFit(name, after).isEmpty()
          && before.get().map(it -> ifFit(name, it).isPresent()).orElse(true)) {
        compute(profile, name, after);
      }
    }
  }

  private Optional<Optional<Value>> ifFit(String name, T value) {
    try {
      return Optional.of(compute(null, name, value));
    } catch (InvalidDataException unfit) {
      return Optional.empty();
    }
  }

  private Optional<Value> compute(@Nullable ProfileId profile, String name, T value) {
    Object result;
    try {
      result = requireNonNull(functions.get(name)).apply(value);
    } catch (RuntimeException failure) {
      throw new InvalidDataException(
          profile,
          "the function of attribute " + name + " threw " + failure.getClass().getName(),
          Redaction.forLog(failure));
    }
    if (result == null) {
      return Optional.empty();
    }
    Value stored = toValue(result instanceof Enum<?> constant ? constant.name() : result);
    if (stored == null) {
      throw new InvalidDataException(
          profile,
          "attribute %s must be null, a whole number, an enum constant, or 1 to 1,024 bytes of valid text"
              .formatted(name));
    }
    if (types.computeIfAbsent(name, first -> stored.getClass()) != stored.getClass()) {
      throw new InvalidDataException(
          profile, "attribute " + name + " must always be a number, or always a text");
    }
    return Optional.of(stored);
  }

  private static @Nullable Value toValue(Object result) {
    if (result instanceof Long
        || result instanceof Integer
        || result instanceof Short
        || result instanceof Byte) {
      return new Value.Whole(((Number) result).longValue());
    }
    return result instanceof String text
            && !text.isEmpty()
            && UTF_8.newEncoder().canEncode(text)
            && text.getBytes(UTF_8).length <= LONGEST_TEXT
        ? new Value.Text(text)
        : null;
  }
}
