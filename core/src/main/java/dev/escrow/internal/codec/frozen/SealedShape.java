package dev.escrow.internal.codec.frozen;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A sealed interface, whose values are written with the name of their case. */
record SealedShape(Map<Class<?>, Shape> cases) implements Shape {
  @Override
  public Object freeze(Object value, @Nullable Object prior, Pass pass) {
    Class<?> type =
        value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
    Shape shape = cases.get(type);
    if (shape == null) {
      throw new Pass.Unverifiable();
    } else if (type.isInstance(prior)) {
      return shape.freeze(value, prior, pass);
    }
    pass.grow(
        RecordShape.mostBytesAround("@type") + RecordShape.mostBytesAround(type.getSimpleName()));
    return shape.freeze(value, null, pass);
  }
}
