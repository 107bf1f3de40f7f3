package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import dev.escrow.internal.codec.value.Refusal;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Restates Jackson's exceptions, whose messages quote the data. */
final class Failures {
  static final String UNKNOWN_PROPERTY = "is a property that this server does not know";

  private Failures() {}

  /**
   * The refusal for a failure, with its path; of the given kind unless the cause says otherwise.
   */
  static Refusal explain(Throwable failure, Function<String, Refusal> kind) {
    Throwable root = failure;
    while (root.getCause() != null && !(root instanceof Refusal)) {
      root = root.getCause();
    }
    Refusal refusal = root instanceof Refusal own ? own : restate(failure, root, kind);
    if (failure instanceof JsonMappingException mapping) {
      List<JsonMappingException.Reference> path = mapping.getPath();
      for (int i = path.size() - 1; i >= 0; i--) {
        addStep(refusal, path.get(i));
      }
    }
    return refusal;
  }

  private static void addStep(Refusal refusal, JsonMappingException.Reference step) {
    Object from = step.getFrom();
    boolean inMap =
        from instanceof Map
            || from instanceof JsonNode
            || (from instanceof Class<?> type && Map.class.isAssignableFrom(type));
    if (step.getFieldName() == null) {
      refusal.inElement(step.getIndex());
    } else if (inMap) {
      refusal.inEntry();
    } else {
      refusal.inProperty(step.getFieldName());
    }
  }

  private static Refusal restate(
      Throwable failure, Throwable root, Function<String, Refusal> kind) {
    if (root instanceof StackOverflowError
        || (root instanceof StreamConstraintsException limit
            && limit.getOriginalMessage().contains("nesting depth"))) {
      return Refusal.tooDeep();
    }
    return kind.apply(problem(failure, root)).because(failure);
  }

  private static String problem(Throwable failure, Throwable root) {
    if (root instanceof StreamConstraintsException) {
      return "has a map key or a number that is too long to read";
    } else if (root instanceof InputCoercionException) {
      return "is a number outside the range of its type";
    } else if (root instanceof JsonParseException) {
      return "cannot be parsed: it may have a map key that is not valid Unicode";
    } else if (failure instanceof UnrecognizedPropertyException) {
      return UNKNOWN_PROPERTY;
    } else if (failure instanceof InvalidTypeIdException unknown) {
      return "is a case of "
          + unknown.getBaseType().toCanonical()
          + " that this server does not know";
    } else if (failure instanceof ValueInstantiationException refused) {
      return "was refused by the constructor of %s, with %s"
          .formatted(refused.getType().toCanonical(), root.getClass().getName());
    } else if (failure instanceof InvalidDefinitionException definition) {
      return badDefinition(definition.getOriginalMessage());
    } else if (failure instanceof MismatchedInputException mismatch
        && mismatch.getTargetType() != null) {
      Class<?> type = mismatch.getTargetType();
      return type.isEnum()
          ? "is a constant of " + type.getName() + " that this server does not know"
          : "cannot be read as " + type.getTypeName();
    }
    return "could not be converted, because of " + root.getClass().getName();
  }

  /** These messages speak of classes, up to the point where they say what was being read. */
  private static String badDefinition(String message) {
    String aboutClasses = message.split("deserialize from|\\R", 2)[0].strip();
    return message.contains("Key deserializer")
        ? "has map keys that cannot be read back; use strings, numbers or enums: " + aboutClasses
        : "cannot be stored as JSON: " + aboutClasses;
  }
}
