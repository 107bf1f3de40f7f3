package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.DatabindContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.PolymorphicTypeValidator;
import com.fasterxml.jackson.databind.jsontype.TypeIdResolver;
import com.fasterxml.jackson.databind.jsontype.TypeResolverBuilder;
import com.fasterxml.jackson.databind.jsontype.impl.StdTypeResolverBuilder;
import com.fasterxml.jackson.databind.jsontype.impl.TypeIdResolverBase;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tags a sealed type's case with its given name, or else its simple name. Jackson 2.15 cannot. */
@SuppressWarnings("serial") // Never serialized, and only newer Jacksons make it Serializable.
final class CaseNames extends TypeIdResolverBase {
  private final Map<Class<?>, String> names = new HashMap<>();
  private final Map<String, Class<?>> cases = new HashMap<>();

  private CaseNames(MapperConfig<?> config, JavaType base, Collection<NamedType> subtypes) {
    super(base, config.getTypeFactory());
    for (NamedType subtype : subtypes) {
      String name = subtype.hasName() ? subtype.getName() : subtype.getType().getSimpleName();
      names.putIfAbsent(subtype.getType(), name);
      cases.merge(name, subtype.getType(), (a, b) -> a.isAssignableFrom(b) ? b : a);
    }
  }

  static TypeResolverBuilder<?> tagging() {
    var builder =
        new StdTypeResolverBuilder() {
          @Override
          protected TypeIdResolver idResolver(
              MapperConfig<?> config,
              JavaType base,
              PolymorphicTypeValidator validator,
              Collection<NamedType> subtypes,
              boolean forWriting,
              boolean forReading) {
            return new CaseNames(config, base, subtypes);
          }
        };
    return builder
        .init(JsonTypeInfo.Id.NAME, null)
        .inclusion(JsonTypeInfo.As.PROPERTY)
        .typeProperty("@type");
  }

  @Override
  public String idFromValue(Object value) {
    return idFromValueAndType(value, value.getClass());
  }

  @Override
  public String idFromValueAndType(@Nullable Object value, Class<?> suggested) {
    Class<?> type =
        value instanceof Enum<?> constant
            ? constant.getDeclaringClass()
            : value == null ? suggested : value.getClass();
    String name = names.get(type);
    return name == null ? type.getSimpleName() : name;
  }

  @Override
  public @Nullable JavaType typeFromId(DatabindContext context, String name) {
    Class<?> type = cases.get(name);
    return type == null ? null : context.constructType(type);
  }

  @Override
  public JsonTypeInfo.Id getMechanism() {
    return JsonTypeInfo.Id.NAME;
  }
}
