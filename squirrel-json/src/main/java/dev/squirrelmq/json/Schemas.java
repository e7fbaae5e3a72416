package dev.squirrelmq.json;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Message;
import dev.squirrelmq.TargetSettings;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** JSON Schemas of the API's records, drawn from the shapes that read and write them. */
public final class Schemas {
  private static final String HOME = "#/components/schemas/";
  private static final Map<Class<?>, Map<String, Object>> SCALARS =
      Map.of(
          String.class, Map.of("type", "string"),
          Boolean.class, Map.of("type", "boolean"),
          Integer.class, Map.of("type", "integer", "format", "int32"),
          Long.class, Map.of("type", "integer", "format", "int64"),
          Double.class, Map.of("type", "number", "format", "double"),
          Instant.class, Map.of("type", "string", "format", "date-time"),
          Duration.class, Map.of("type", "string", "examples", List.of("500ms", "1h30m", "PT30M")),
          Object.class, Map.of());

  private final Map<String, Object> named = new TreeMap<>();

  /** Every schema that has been referred to, by name. */
  public Map<String, Object> components() {
    return named;
  }

  /** The schema of a scalar, an enum or an array, or a reference to that of a record. */
  public Map<String, Object> of(Type type) {
    if (type instanceof ParameterizedType generic) {
      return generic.getRawType() == Map.class
          ? Map.of("type", "object", "additionalProperties", of(String.class))
          : arrayOf(generic.getActualTypeArguments()[0]);
    }
    Class<?> plain = MethodType.methodType((Class<?>) type).wrap().returnType();
    if (plain.isArray()) {
      return arrayOf(plain.getComponentType());
    }
    if (plain.isEnum()) {
      List<String> names =
          Stream.of(plain.getEnumConstants()).map(value -> Scalars.name((Enum<?>) value)).toList();
      return Map.of("type", "string", "enum", names);
    }
    if (plain == TargetSettings.class) {
      return refer("Target", target());
    }
    Map<String, Object> scalar = SCALARS.get(plain);
    return scalar != null ? scalar : refer(name(plain), object(onTheWire(plain)));
  }

  /** A list reply. */
  public Map<String, Object> pageOf(Class<?> item) {
    Map<String, Object> properties =
        Map.of("items", arrayOf(item), "next", orNull(of(String.class)));
    return refer(
        name(item) + "Page",
        Map.of("type", "object", "properties", properties, "required", List.of("items")));
  }

  private Map<String, Object> arrayOf(Type item) {
    return Map.of("type", "array", "items", of(item));
  }

  private Map<String, Object> target() {
    Map<String, Object> mapping = new TreeMap<>();
    List<Object> kinds = new ArrayList<>();
    for (Shape.TargetType type : Shape.TargetType.values()) {
      kinds.add(of(type.settings()));
      mapping.put(Scalars.name(type), HOME + name(type.settings()));
    }
    return Map.of(
        "oneOf", kinds, "discriminator", Map.of("propertyName", Shape.TYPE, "mapping", mapping));
  }

  private Map<String, Object> object(Class<?> record) {
    Map<String, Object> properties = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    Shape.TargetType targetType = Shape.of(record).targetType;
    if (targetType != null) {
      properties.put(
          Shape.TYPE, Map.of("type", "string", "enum", List.of(Scalars.name(targetType))));
      required.add(Shape.TYPE);
    }
    collect(record, properties, required);
    return Map.of("type", "object", "properties", properties, "required", required);
  }

  private void collect(Class<?> record, Map<String, Object> properties, List<String> required) {
    Shape shape = Shape.of(record);
    for (Shape.Part part : shape.parts) {
      if (part.flattened) {
        collect(part.raw, properties, required);
        continue;
      }
      properties.put(part.name, part.isNullable() ? orNull(of(part.type)) : of(part.type));
      if (!part.isNullable() && !shape.hasDefault(part)) {
        required.add(part.name);
      }
    }
  }

  private Map<String, Object> refer(String name, Map<String, Object> schema) {
    named.put(name, schema);
    return Map.of("$ref", HOME + name);
  }

  private static Map<String, Object> orNull(Map<String, Object> schema) {
    Object type = schema.get("type");
    if (type == null) {
      return schema.isEmpty() ? schema : Map.of("anyOf", List.of(schema, Map.of("type", "null")));
    }
    Map<String, Object> nullable = new TreeMap<>(schema);
    nullable.put("type", List.of(type, "null"));
    if (schema.get("enum") instanceof List<?> names) {
      nullable.put("enum", Stream.concat(names.stream(), Stream.of((Object) null)).toList());
    }
    return nullable;
  }

  private static String name(Class<?> record) {
    Class<?> outer = record.getEnclosingClass();
    if (Shape.TargetType.of(record) != null) {
      return record.getSimpleName() + "Target";
    }
    if (outer == Inlet.class) {
      return "PullRequest";
    }
    if (outer == Requests.class) {
      return record.getSimpleName() + "Request";
    }
    return (outer != null && outer.isRecord() ? outer.getSimpleName() : "")
        + record.getSimpleName();
  }

  /** A body's field depends on its bytes, so these two are not written component by component. */
  private static Class<?> onTheWire(Class<?> record) {
    return record == Envelope.class
        ? WireEnvelope.class
        : record == Message.class ? WireMessage.class : record;
  }

  record WireEnvelope(
      String topic,
      @Nullable Object data,
      @Nullable String body,
      @Nullable String bodyBase64,
      @Nullable String contentType,
      @Nullable String idempotencyKey,
      @Nullable Duration delay,
      @Nullable Instant deliverAt,
      @Nullable Duration ttl,
      @Nullable String orderKey,
      @Nullable String tenant,
      @Nullable Map<String, String> headers,
      boolean mandatory,
      @Nullable String traceparent) {}

  record WireMessage(
      String id,
      String topic,
      String contentType,
      @Nullable String body,
      @Nullable String bodyBase64,
      Instant publishedAt,
      String publishedBy,
      @Nullable String tenant,
      @Nullable String orderKey,
      Map<String, String> headers,
      @Nullable String traceparent) {}
}
