package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.impl.FieldProperty;
import com.fasterxml.jackson.databind.deser.impl.MethodProperty;
import com.fasterxml.jackson.databind.deser.impl.SetterlessProperty;
import com.fasterxml.jackson.databind.deser.std.ContainerDeserializerBase;
import dev.escrow.internal.codec.value.Containers;
import dev.escrow.internal.codec.value.Fields;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Adjusts how Jackson reads a bean, so that the copy behaves as the original did. */
final class BeanReading extends BeanDeserializerModifier {
  private static final long serialVersionUID = 1;

  @Override
  public BeanDeserializerBuilder updateBuilder(
      DeserializationConfig config, BeanDescription bean, BeanDeserializerBuilder builder) {
    Object singleton = Kotlin.instanceOf(bean.getBeanClass());
    if (singleton != null) {
      builder.setValueInstantiator(Kotlin.giving(singleton));
    }
    List<SettableBeanProperty> properties = new ArrayList<>();
    builder.getProperties().forEachRemaining(properties::add);
    for (SettableBeanProperty property : properties) {
      if (property instanceof SetterlessProperty && !exposesAField(bean, property)) {
        builder.removeProperty(property.getFullName());
        builder.addIgnorable(property.getName());
      } else if (property instanceof FieldProperty || property instanceof MethodProperty) {
        Field field =
            property.getType().isContainerType()
                ? Accessors.fieldOf(bean, property.getName())
                : null;
        if (field != null && startsSpecial(bean, field, property)) {
          builder.addOrReplaceProperty(new Refilled(property, () -> initial(bean, field)), true);
        }
      }
    }
    return builder;
  }

  /** Jackson adds to whatever collection a getter returns, even one that a helper just made. */
  private static boolean exposesAField(BeanDescription bean, SettableBeanProperty property) {
    Object fresh = freshInstance(bean);
    try {
      property.getMember().fixAccess(true);
      Object exposed = fresh == null ? null : property.getMember().getValue(fresh);
      return fresh != null
          && exposed != null
          && Fields.of(bean.getBeanClass()).stream()
              .filter(field -> Fields.read(field, fresh) == exposed)
              .anyMatch(field -> !isOwnProperty(bean, field));
    } catch (RuntimeException helperNeedsData) {
      return false;
    }
  }

  private static boolean isOwnProperty(BeanDescription bean, Field field) {
    return bean.findProperties().stream().anyMatch(property -> Accessors.backs(field, property))
        || bean.getIgnoredPropertyNames().contains(field.getName());
  }

  /** Whether each new bean makes its own container, of a kind that Jackson would not make. */
  private static boolean startsSpecial(
      BeanDescription bean, Field field, SettableBeanProperty property) {
    Object first = initial(bean, field);
    return first != null
        && property.getType().getRawClass().isInstance(first)
        && (first instanceof EnumSet
            || first instanceof EnumMap
            || Containers.hasOwnBehaviour(first))
        && first != initial(bean, field)
        && emptied(first);
  }

  private static @Nullable Object initial(BeanDescription bean, Field field) {
    Object fresh = freshInstance(bean);
    return fresh == null ? null : Fields.read(field, fresh);
  }

  private static @Nullable Object freshInstance(BeanDescription bean) {
    try {
      return bean.instantiateBean(true);
    } catch (RuntimeException notThatWay) {
      return null;
    }
  }

  private static boolean emptied(Object container) {
    try {
      if (container instanceof Map<?, ?> map) {
        map.clear();
      } else {
        ((Collection<?>) container).clear();
      }
      return true;
    } catch (UnsupportedOperationException readOnly) {
      return false;
    }
  }

  /** Reads into the container that the field's initializer makes, with its comparator or limit. */
  @SuppressWarnings("serial") // Never serialized.
  private static final class Refilled extends SettableBeanProperty.Delegating {
    private final Supplier<@Nullable Object> initial;

    Refilled(SettableBeanProperty delegate, Supplier<@Nullable Object> initial) {
      super(delegate);
      this.initial = initial;
    }

    @Override
    protected SettableBeanProperty withDelegate(SettableBeanProperty other) {
      return new Refilled(other, initial);
    }

    @Override
    public Object deserializeSetAndReturn(
        JsonParser in, DeserializationContext context, Object bean) throws IOException {
      Object container = refill(in, context);
      return container == null
          ? delegate.deserializeSetAndReturn(in, context, bean)
          : delegate.setAndReturn(bean, container);
    }

    @Override
    public void deserializeAndSet(JsonParser in, DeserializationContext context, Object bean)
        throws IOException {
      deserializeSetAndReturn(in, context, bean);
    }

    private @Nullable Object refill(JsonParser in, DeserializationContext context)
        throws IOException {
      boolean standard =
          getValueDeserializer() instanceof ContainerDeserializerBase
              && !hasValueTypeDeserializer();
      Object container = standard && !in.hasToken(JsonToken.VALUE_NULL) ? initial.get() : null;
      return container != null && emptied(container)
          ? getValueDeserializer().deserialize(in, context, container)
          : null;
    }
  }
}
