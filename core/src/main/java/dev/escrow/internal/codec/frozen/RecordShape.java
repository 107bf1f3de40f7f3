package dev.escrow.internal.codec.frozen;

import dev.escrow.internal.codec.value.Fields;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record. Its constructor is run on its frozen parts, as reading it back would. */
final class RecordShape implements Shape {
  private final Constructor<?> constructor;
  private final Field[] fields;
  private final Method[] accessors;
  private final Shape[] parts;
  private final int overhead;

  /** Throws if the record is closed to reflection. */
  RecordShape(Class<?> type) throws ReflectiveOperationException {
    RecordComponent[] components = type.getRecordComponents();
    constructor =
        type.getDeclaredConstructor(
            Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    constructor.setAccessible(true);
    fields = new Field[components.length];
    accessors = new Method[components.length];
    parts = new Shape[components.length];
    for (int i = 0; i < components.length; i++) {
      fields[i] = type.getDeclaredField(components[i].getName());
      fields[i].setAccessible(true);
      accessors[i] = components[i].getAccessor();
      accessors[i].setAccessible(true);
    }
    overhead = 2 + Arrays.stream(fields).mapToInt(field -> mostBytesAround(field.getName())).sum();
  }

  /** The most that a name takes, with its quotes, colon and comma. */
  static int mostBytesAround(String name) {
    return 4 + name.chars().map(c -> c < 128 ? 1 : 6).sum();
  }

  /** Completes the shape. It is a second step because a record may contain its own type. */
  void setParts(List<Shape> shapes) {
    shapes.toArray(parts);
  }

  @Override
  public Object freeze(Object value, @Nullable Object prior, Pass pass) {
    Pass.require(value.getClass() == constructor.getDeclaringClass());
    pass.grow(prior == null ? overhead : 0);
    try {
      var frozen = new Object[parts.length];
      boolean allPrior = prior != null;
      boolean allOwn = true;
      for (int i = 0; i < parts.length; i++) {
        Object own = Fields.read(fields[i], value);
        Object old = prior == null ? null : Fields.read(fields[i], prior);
        // Jackson writes what the accessor returns.
        Pass.require(!pass.isVerifying() || isSame(i, accessors[i].invoke(value), own));
        // To a part, a null that was written looks like no prior value at all.
        pass.grow(prior != null && old == null ? -Pass.NULL_BYTES : 0);
        frozen[i] = pass.freeze(parts[i], own, old);
        allPrior &= frozen[i] == old;
        allOwn &= isSame(i, frozen[i], own);
      }
      if (prior != null && allPrior) {
        return prior;
      }
      // With nothing replaced, a value that was just decoded has been through its constructor.
      Object rebuilt = allOwn && !pass.isVerifying() ? value : rebuild(frozen);
      return allOwn ? value : rebuilt;
    } catch (ReflectiveOperationException e) {
      throw new Pass.Unverifiable();
    }
  }

  private Object rebuild(Object[] frozen) throws ReflectiveOperationException {
    Object rebuilt = constructor.newInstance(frozen);
    for (int i = 0; i < parts.length; i++) {
      Object kept = Fields.read(fields[i], rebuilt);
      Pass.require(
          kept == frozen[i]
              || (kept != null && frozen[i] != null && parts[i].isFrozenCopy(kept, frozen[i])));
    }
    return rebuilt;
  }

  private boolean isSame(int part, @Nullable Object a, @Nullable Object b) {
    return a == b
        || (a != null && b != null && parts[part] instanceof Leaf leaf && leaf.isFrozenCopy(a, b));
  }
}
