package dev.squirrelmq.json;

import dev.squirrelmq.Durations;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Message;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds records from scanned JSON. It never converts one kind of value into another. */
enum Binder {
  STRICT,
  /** As strict, but a null in a map is an entry that the patch has removed. */
  PATCHED,
  /** Skips unknown fields, which a newer node may send. */
  LENIENT;

  <T> T bind(Object value, Class<T> type) {
    return type.cast(convert("", value, type));
  }

  <T> @Nullable T field(Fields fields, String name, Class<T> type) {
    Object value = fields.get(name);
    return value == null ? null : type.cast(convert(fields.path(name), value, type));
  }

  <T> T required(Fields fields, String name, Class<T> type) {
    T value = field(fields, name, type);
    if (value == null) {
      throw new SquirrelException.Invalid(fields.path(name) + " is required");
    }
    return value;
  }

  /** A map of strings, empty if it is absent. */
  Map<String, String> strings(Fields fields, String name) {
    Object value = fields.get(name);
    return value == null ? Map.of() : strings(fields.path(name), value);
  }

  private Object convert(String path, Object value, Type type) {
    if (type instanceof ParameterizedType generic) {
      return generic.getRawType() == Map.class
          ? strings(path, value)
          : list(path, value, generic.getActualTypeArguments()[0]);
    }
    Class<?> plain = (Class<?>) type;
    if (plain == TargetSettings.class) {
      Fields fields = new Fields(path, value);
      return record(fields, required(fields, Shape.TYPE, Shape.TargetType.class).settings());
    }
    if (plain == Message.class) {
      return Pulled.read(new Fields(path, value));
    }
    if (plain.isRecord()) {
      return record(new Fields(path, value), plain);
    }
    if (plain.isArray()) {
      Class<?> item = plain.getComponentType();
      return list(path, value, item).toArray((Object[]) Array.newInstance(item, 0));
    }
    return plain == Object.class ? value : scalar(path, value, plain);
  }

  private Object record(Fields fields, Class<?> type) {
    Shape shape = Shape.of(type);
    if (this != LENIENT) {
      fields.refuseUnknown(shape.names, shape.readOnly);
    }
    return assemble(fields, type);
  }

  private Object assemble(Fields fields, Class<?> type) {
    Shape shape = Shape.of(type);
    @Nullable Object[] values = new Object[shape.parts.size()];
    for (int i = 0; i < values.length; i++) {
      Shape.Part part = shape.parts.get(i);
      Object given = fields.get(part.name);
      if (part.flattened) {
        values[i] = assemble(fields, part.raw);
      } else if (given != null) {
        values[i] = convert(fields.path(part.name), given, part.type);
      } else if (type == Inlet.Request.class) {
        values[i] = part.of(Inlet.Request.DEFAULT);
      } else if (part.raw.isPrimitive()) {
        values[i] = Array.get(Array.newInstance(part.raw, 1), 0);
      }
    }
    return shape.create(values);
  }

  private List<@Nullable Object> list(String path, Object value, Type itemType) {
    if (!(value instanceof List<?> given)) {
      throw Fields.wrongKind(path, value, "an array");
    }
    List<@Nullable Object> items = new ArrayList<>(given.size());
    for (Object item : given) {
      Object converted = convert(path + "[" + items.size() + "]", item, itemType);
      items.add(converted == Scanner.NULL ? null : converted);
    }
    return Collections.unmodifiableList(items);
  }

  private Map<String, String> strings(String path, Object value) {
    if (!(value instanceof Map<?, ?> given)) {
      throw Fields.wrongKind(path, value, "an object");
    }
    Map<String, String> strings = new LinkedHashMap<>();
    given.forEach(
        (name, item) -> {
          if (item instanceof String text) {
            strings.put(name.toString(), text);
          } else if (this != PATCHED || item != Scanner.NULL) {
            throw Fields.wrongKind(path + " " + Rules.quote(name.toString()), item, "a string");
          }
        });
    return Collections.unmodifiableMap(strings);
  }

  private static Object scalar(String path, Object value, Class<?> type) {
    if (type == String.class) {
      return as(String.class, path, value, "a string");
    }
    if (type == boolean.class || type == Boolean.class) {
      return as(Boolean.class, path, value, "true or false");
    }
    if (type == int.class || type == Integer.class) {
      return (int) whole(path, value, Integer.MAX_VALUE);
    }
    if (type == long.class || type == Long.class) {
      return whole(path, value, Long.MAX_VALUE);
    }
    if (type == double.class || type == Double.class) {
      return as(Number.class, path, value, "a number").doubleValue();
    }
    if (type == Duration.class) {
      return Durations.parse(
          path, as(String.class, path, value, "a duration with a unit, such as \"10s\""));
    }
    if (type == Instant.class) {
      return Scalars.instant(path, as(String.class, path, value, "an RFC 3339 instant"));
    }
    if (type.isEnum()) {
      return Scalars.constant(path, as(String.class, path, value, "a string"), type);
    }
    throw new IllegalArgumentException(type + " has no JSON form");
  }

  private static long whole(String path, Object value, long most) {
    if (!(value instanceof Number number) || value instanceof Double) {
      throw Fields.wrongKind(path, value, "a whole number");
    }
    if (number instanceof BigInteger || number.longValue() > most || number.longValue() < -most) {
      throw Rules.broken(path, number.toString(), "is out of range");
    }
    return number.longValue();
  }

  private static <T> T as(Class<T> kind, String path, Object value, String wanted) {
    if (!kind.isInstance(value)) {
      throw Fields.wrongKind(path, value, wanted);
    }
    return kind.cast(value);
  }
}
