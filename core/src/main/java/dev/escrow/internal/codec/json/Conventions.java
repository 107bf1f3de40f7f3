package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotationIntrospectorPair;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeResolverBuilder;
import dev.escrow.internal.codec.value.Fields;
import dev.escrow.internal.codec.value.Refusal;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names the cases of sealed types, and overrules the annotations that would lose data. */
final class Conventions extends AnnotationIntrospectorPair {
  static final JsonInclude.Value ALWAYS =
      JsonInclude.Value.construct(JsonInclude.Include.ALWAYS, JsonInclude.Include.ALWAYS);

  private static final long serialVersionUID = 1;

  Conventions(AnnotationIntrospector annotations) {
    super(annotations, AnnotationIntrospector.nopInstance());
  }

  @Override
  public JsonInclude.Value findPropertyInclusion(Annotated annotated) {
    return ALWAYS;
  }

  @Override
  public JsonIgnoreProperties.Value findPropertyIgnoralByName(
      MapperConfig<?> config, Annotated annotated) {
    var ignored = super.findPropertyIgnoralByName(config, annotated);
    return ignored == null ? JsonIgnoreProperties.Value.empty() : ignored.withoutIgnoreUnknown();
  }

  @Override
  public @Nullable TypeResolverBuilder<?> findTypeResolver(
      MapperConfig<?> config, AnnotatedClass type, JavaType base) {
    TypeResolverBuilder<?> declared = super.findTypeResolver(config, type, base);
    if (declared != null || !isSealed(type) || findDeserializer(type) != null) {
      return declared;
    }
    return CaseNames.tagging();
  }

  @Override
  public @Nullable List<NamedType> findSubtypes(Annotated annotated) {
    List<NamedType> declared = super.findSubtypes(annotated);
    if ((declared != null && !declared.isEmpty()) || !isSealed(annotated)) {
      return declared;
    }
    List<Class<?>> cases = casesOf(annotated.getRawType()).distinct().toList();
    if (cases.stream().map(Class::getSimpleName).distinct().count() < cases.size()) {
      throw Refusal.invalid(
          "uses %s, which has two cases of one simple name; name them with @JsonSubTypes"
              .formatted(annotated.getRawType().getName()));
    }
    return cases.stream().map(NamedType::new).toList();
  }

  private static boolean isSealed(Annotated annotated) {
    Class<?> type = annotated.getRawType();
    return annotated instanceof AnnotatedClass
        && type.isSealed()
        && !type.isEnum()
        && !Fields.isJdk(type);
  }

  private static Stream<Class<?>> casesOf(Class<?> type) {
    if (!type.isSealed() || type.isEnum()) {
      return Stream.of(type);
    }
    var below = Arrays.stream(type.getPermittedSubclasses()).flatMap(Conventions::casesOf);
    return Modifier.isAbstract(type.getModifiers()) ? below : Stream.concat(Stream.of(type), below);
  }
}
