package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.AccessorNamingStrategy;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes a record's components its only properties, whatever its other methods are called. */
final class RecordNaming extends AccessorNamingStrategy.Provider {
  private static final long serialVersionUID = 1;

  private final AccessorNamingStrategy.Provider others;

  RecordNaming(AccessorNamingStrategy.Provider others) {
    this.others = others;
  }

  @Override
  public AccessorNamingStrategy forPOJO(MapperConfig<?> config, AnnotatedClass type) {
    return others.forPOJO(config, type);
  }

  @Override
  public AccessorNamingStrategy forBuilder(
      MapperConfig<?> config, AnnotatedClass builder, BeanDescription built) {
    return others.forBuilder(config, builder, built);
  }

  @Override
  public AccessorNamingStrategy forRecord(MapperConfig<?> config, AnnotatedClass type) {
    var components = type.getRawType().getRecordComponents();
    return new AccessorNamingStrategy.Base() {
      private static final long serialVersionUID = 1;

      @Override
      public @Nullable String findNameForRegularGetter(AnnotatedMethod method, String name) {
        return Arrays.stream(components).anyMatch(c -> c.getName().equals(name)) ? name : null;
      }
    };
  }
}
