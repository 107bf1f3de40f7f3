package dev.escrow.internal.codec.frozen;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An {@code Optional}, which is written as its content or as null. */
record OptionalShape(Shape content) implements Shape {
  @Override
  public Object freeze(Object value, @Nullable Object prior, Pass pass) {
    Object own = ((Optional<?>) value).orElse(null);
    Object old = prior == null ? null : ((Optional<?>) prior).orElse(null);
    // An empty one was written as null.
    pass.grow(prior != null && old == null ? -Pass.NULL_BYTES : 0);
    Object frozen = pass.freeze(content, own, old);
    if (prior != null && frozen == old) {
      return prior;
    }
    return frozen == own ? value : Optional.ofNullable(frozen);
  }

  @Override
  public boolean readsNullAsNull() {
    return false;
  }
}
