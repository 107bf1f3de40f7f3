package dev.escrow.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.escrow.Codec;
import dev.escrow.internal.codec.json.CodecLosses;
import dev.escrow.internal.codec.json.Reading;
import dev.escrow.internal.codec.json.UnknownProperties;
import dev.escrow.internal.codec.value.DeepEquality;
import dev.escrow.internal.codec.value.Format;
import dev.escrow.internal.codec.value.Refusal;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** A game's own codec. Arrays are copied both ways, since a codec may reuse or keep one. */
record CodecFormat<T>(Codec<T> codec, DeepEquality equality) implements Format<T> {
  CodecFormat(Codec<T> codec) {
    this(codec, new DeepEquality(type -> true, (type, field) -> DeepEquality.FieldUse.STORED));
  }

  @Override
  public byte[] encode(T value, int limit) {
    byte[] bytes = call("encoded", Refusal::invalid, () -> codec.encode(value));
    if (bytes.length > limit) {
      throw Refusal.tooLarge("the data", bytes.length, limit);
    }
    return bytes.clone();
  }

  @Override
  public T decode(byte[] bytes) {
    return decode(bytes, Refusal::invalid);
  }

  private T decode(byte[] bytes, Function<String, Refusal> kind) {
    return call("decoded", kind, () -> codec.decode(bytes.clone()));
  }

  private static <R> R call(String what, Function<String, Refusal> kind, Callable<R> codec) {
    try {
      return requireNonNull(codec.call());
    } catch (Exception | StackOverflowError e) {
      throw kind.apply("could not be " + what + ": the codec threw " + e.getClass().getName())
          .because(e);
    }
  }

  /** Reads stored bytes. If they are JSON, a loss can be seen. */
  Reading<T> read(byte[] stored, boolean fromNewerServer) {
    T value = decode(stored, Refusal::incompatible);
    byte[] bytes = encode(value, SchemaSettings.MAX_BYTES);
    if (Arrays.equals(bytes, stored)) {
      requireFinite(value);
      return new Reading<>(value, bytes, UnknownProperties.NONE);
    }
    CodecLosses.requireNone(stored, bytes, fromNewerServer);
    return new Reading<>(readBack(value, bytes), bytes, UnknownProperties.NONE);
  }
}
