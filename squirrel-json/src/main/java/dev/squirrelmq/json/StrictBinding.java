package dev.squirrelmq.json;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Violation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Binds a request to its record. Jackson's errors speak of Java classes, so they are turned into
 * refusals that name the field, the value and the rule.
 */
final class StrictBinding {
  private static final Map<Class<?>, String> KINDS =
      Map.of(
          String.class, "a string",
          Boolean.class, "true or false",
          Integer.class, "a whole number",
          Long.class, "a whole number",
          Double.class, "a number",
          Duration.class, "a duration with a unit, such as \"10s\"",
          Instant.class, "an RFC 3339 instant");

  private static final ClassValue<ObjectReader> READERS =
      new ClassValue<>() {
        @Override
        protected ObjectReader computeValue(Class<?> type) {
          return ApiMapper.SHARED
              .readerFor(type)
              .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        }
      };

  private StrictBinding() {}

  static <T> T bind(JsonNode request, Class<T> type) {
    requireObject(request);
    try {
      return type.cast(READERS.get(type).readValue(request));
    } catch (JsonMappingException e) {
      throw refusal(e, request);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void requireObject(JsonNode request) {
    if (!request.isObject()) {
      throw wrongKind("the JSON value", request, "an object");
    }
  }

  static SquirrelException wrongKind(String field, JsonNode value, String wanted) {
    String found =
        switch (value.getNodeType()) {
          case STRING -> "the string " + Rules.quote(value.textValue());
          case OBJECT -> "an object";
          case ARRAY -> "an array";
          default -> value.asText();
        };
    return new SquirrelException.Invalid(field + " must be " + wanted + ", not " + found)
        .because(
            new Violation(
                field, wanted.equals(KINDS.get(Long.class)) ? "whole-number" : null, Map.of()));
  }

  private static RuntimeException refusal(JsonMappingException failure, JsonNode request) {
    if (failure.getCause() instanceof SquirrelException fromConstructor) {
      return fromConstructor;
    }
    Field field = Field.at(failure.getPath(), request);
    if (failure instanceof ScalarModule.BrokenRule broken) {
      return broken.at(field.path());
    }
    if (failure instanceof UnrecognizedPropertyException unknown) {
      return unknownField(field.path(), RecordFields.names(unknown.getReferringClass()));
    }
    if (failure instanceof InvalidTypeIdException unknown) {
      return unknownType(field, unknown.getBaseType().getRawClass());
    }
    if (failure.getCause() instanceof InputCoercionException) {
      return Rules.broken(field.path(), field.value().asText(), "is out of range");
    }
    if (failure instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
      return wrongKind(field.path(), field.value(), kindOf(mismatch.getTargetType()));
    }
    return new UncheckedIOException(failure);
  }

  private static SquirrelException unknownField(String path, List<String> known) {
    return new SquirrelException.Invalid(
        400,
        "unknown-field",
        "unknown field "
            + Rules.quote(path)
            + (known.isEmpty() ? "; none is taken" : "; known: " + String.join(", ", known)));
  }

  private static SquirrelException unknownType(Field target, Class<?> base) {
    String path = target.path() + "." + ApiMapper.TARGET_TYPE;
    JsonNode given = target.value().path(ApiMapper.TARGET_TYPE);
    if (given.isMissingNode() || given.isNull()) {
      return new SquirrelException.Invalid(path + " is required");
    }
    String known =
        Stream.of(
                ApiMapper.SHARED.findMixInClassFor(base).getAnnotation(JsonSubTypes.class).value())
            .map(JsonSubTypes.Type::name)
            .collect(Collectors.joining(", "));
    return given.isTextual()
        ? Rules.broken(path, given.textValue(), "must be one of: " + known)
        : wrongKind(path, given, "a string");
  }

  private static String kindOf(Class<?> type) {
    if (Collection.class.isAssignableFrom(type)) {
      return "an array";
    }
    Class<?> boxed = MethodType.methodType(type).wrap().returnType();
    return KINDS.getOrDefault(type.isEnum() ? String.class : boxed, "an object");
  }

  /** A place in a request, such as {@code topics[1]}, and the value there. */
  private record Field(String path, JsonNode value) {
    static Field at(List<JsonMappingException.Reference> steps, JsonNode request) {
      StringBuilder path = new StringBuilder();
      JsonNode value = request;
      for (JsonMappingException.Reference step : steps) {
        String name = step.getFieldName();
        if (name == null) {
          path.append('[').append(step.getIndex()).append(']');
          value = value.path(step.getIndex());
        } else if (step.getFrom() instanceof Map) {
          path.append(' ').append(Rules.quote(name));
          value = value.path(name);
        } else if (value.has(name)) {
          // A name that the request lacks is that of a flattened component.
          path.append(path.isEmpty() ? "" : ".").append(name);
          value = value.path(name);
        }
      }
      return new Field(path.toString(), value);
    }
  }
}
