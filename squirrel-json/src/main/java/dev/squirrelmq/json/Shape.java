package dev.squirrelmq.json;

import dev.squirrelmq.App;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Key;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a record looks as JSON: its fields by name, and the few departures from that. */
final class Shape {
  /** The field that tells one kind of target from another. */
  static final String TYPE = "type";

  private static final Map<Class<?>, Class<?>> RESOURCE_OF_SETTINGS =
      Map.of(
          App.Settings.class, App.class,
          Key.Settings.class, Key.class,
          Source.Settings.class, Source.class,
          SubscriptionSettings.class, Subscription.class);

  /** Fields that only some values of their record have; the rest are written even when null. */
  private static final Set<String> OCCASIONAL =
      Set.of("token", "secret", "queue", "exchange", "passive", "skipped", "rejections");

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return new Shape(type);
        }
      };

  final List<Part> parts = new ArrayList<>();
  final Set<String> names = new LinkedHashSet<>();

  /** What a resource has beside these settings. */
  final Set<String> readOnly = new HashSet<>();

  final @Nullable TargetType targetType;
  private final Constructor<?> constructor;

  private Shape(Class<?> type) {
    targetType = TargetType.of(type);
    if (targetType != null) {
      names.add(TYPE);
    }
    List<Class<?>> parameters = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      Part part = new Part(component);
      parts.add(part);
      parameters.add(part.raw);
      names.addAll(part.flattened ? of(part.raw).names : Set.of(part.name));
    }
    Class<?> resource = RESOURCE_OF_SETTINGS.get(type);
    if (resource != null) {
      for (RecordComponent component : resource.getRecordComponents()) {
        if (component.getType() != type) {
          readOnly.add(component.getName());
        }
      }
    }
    try {
      constructor = type.getDeclaredConstructor(parameters.toArray(new Class<?>[0]));
      constructor.setAccessible(true);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  static Shape of(Class<?> record) {
    return SHAPES.get(record);
  }

  /** Whether a request may leave out a field that is never null in the record. */
  boolean hasDefault(Part part) {
    return part.raw == boolean.class
        || constructor.getDeclaringClass() == Inlet.Request.class
        || constructor.getAnnotatedParameterTypes()[parts.indexOf(part)].isAnnotationPresent(
            Nullable.class);
  }

  Object create(@Nullable Object[] values) {
    try {
      return constructor.newInstance(values);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof SquirrelException refusal
          ? refusal
          : new IllegalStateException(e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The values of a target's {@code type}. */
  enum TargetType {
    HTTP,
    PULL,
    AMQP;

    Class<?> settings() {
      return switch (this) {
        case HTTP -> TargetSettings.Http.class;
        case PULL -> TargetSettings.Pull.class;
        case AMQP -> TargetSettings.Amqp.class;
      };
    }

    static @Nullable TargetType of(Class<?> record) {
      for (TargetType type : values()) {
        if (type.settings() == record) {
          return type;
        }
      }
      return null;
    }
  }

  /** One component of a record. */
  static final class Part {
    final String name;
    final Type type;
    final Class<?> raw;

    /** Whether its own fields stand in its place. */
    final boolean flattened;

    final boolean occasional;
    private final Method accessor;

    private Part(RecordComponent component) {
      String given = component.getName();
      // No Java method can be called wait.
      name = given.equals("maxWait") ? "wait" : given;
      type = component.getGenericType();
      raw = component.getType();
      flattened =
          raw == Selection.class || RESOURCE_OF_SETTINGS.get(raw) == component.getDeclaringRecord();
      occasional = OCCASIONAL.contains(name);
      accessor = component.getAccessor();
      accessor.setAccessible(true);
    }

    boolean isNullable() {
      return accessor.getAnnotatedReturnType().isAnnotationPresent(Nullable.class);
    }

    @Nullable Object of(Object record) {
      try {
        return accessor.invoke(record);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
