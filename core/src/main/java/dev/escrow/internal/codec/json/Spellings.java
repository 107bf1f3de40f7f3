package dev.escrow.internal.codec.json;

import static java.util.Map.entry;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.lang.reflect.Field;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tells when two texts are one value of a type, as PT60S and PT1M are. */
final class Spellings {
  /** Unlike Jackson's readers, each of these keeps all that a text says, or throws. */
  private static final Map<Class<?>, Function<String, Object>> PARSERS =
      Map.ofEntries(
          entry(Instant.class, ZonedDateTime::parse),
          entry(OffsetDateTime.class, ZonedDateTime::parse),
          entry(ZonedDateTime.class, ZonedDateTime::parse),
          entry(Date.class, text -> OffsetDateTime.parse(text).toInstant()),
          entry(LocalDateTime.class, LocalDateTime::parse),
          entry(LocalTime.class, LocalTime::parse),
          entry(OffsetTime.class, OffsetTime::parse),
          entry(Duration.class, Duration::parse),
          entry(Period.class, Period::parse),
          entry(ZoneId.class, ZoneId::of),
          entry(ZoneOffset.class, ZoneId::of),
          entry(UUID.class, UUID::fromString),
          entry(Locale.class, text -> text.replace('-', '_').toLowerCase(Locale.ROOT)));

  private final ObjectMapper mapper;
  private final Map<Class<?>, Map<String, String>> enumAliases = new ConcurrentHashMap<>();

  Spellings(ObjectMapper mapper) {
    this.mapper = mapper;
  }

  /** Something that is equal for two texts only if they mean the same. */
  Object meaningOf(String text, JavaType type) {
    Class<?> raw = type.getRawClass();
    if (raw.isEnum()) {
      return enumAliases
          .computeIfAbsent(raw, this::findAliases)
          .getOrDefault(text.toUpperCase(Locale.ROOT), text);
    }
    Function<String, Object> parser = PARSERS.get(raw);
    try {
      return parser == null ? text : parser.apply(text);
    } catch (DateTimeException | IllegalArgumentException anotherFormat) {
      return text;
    }
  }

  /** Maps each name that means one constant, in upper case, to that constant's written name. */
  private Map<String, String> findAliases(Class<?> type) {
    Map<String, String> written = new HashMap<>();
    Map<String, String> aliases = new HashMap<>();
    for (Object constant : type.getEnumConstants()) {
      String name = mapper.valueToTree(constant).asText();
      written.merge(name.toUpperCase(Locale.ROOT), name, (one, another) -> "");
      Stream.concat(Stream.of(type), Stream.ofNullable(mapper.findMixInClassFor(type)))
          .flatMap(owner -> Stream.of(owner.getDeclaredFields()))
          .filter(field -> field.getName().equals(((Enum<?>) constant).name()))
          .flatMap(Spellings::aliasesOf)
          .forEach(alias -> aliases.put(alias.toUpperCase(Locale.ROOT), name));
    }
    aliases.putAll(written);
    aliases.values().removeIf(String::isEmpty); // Only case tells those constants apart.
    return aliases;
  }

  private static Stream<String> aliasesOf(Field constant) {
    return Stream.ofNullable(constant.getAnnotation(JsonAlias.class))
        .flatMap(alias -> Stream.of(alias.value()));
  }
}
