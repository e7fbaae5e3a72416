package dev.squirrelmq.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.squirrelmq.App;
import dev.squirrelmq.Key;
import dev.squirrelmq.Resource;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Source;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetAuth;
import dev.squirrelmq.TargetSettings;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names of a record's JSON fields. */
final class RecordFields {
  private static final Map<Class<?>, Class<?>> RESOURCE_OF_SETTINGS =
      Map.of(
          App.Settings.class, App.class,
          Key.Settings.class, Key.class,
          SubscriptionSettings.class, Subscription.class);

  private RecordFields() {}

  /** For a sealed interface, the fields of all its records. */
  static List<String> names(Class<?> record) {
    if (record.isSealed()) {
      return Stream.of(record.getPermittedSubclasses())
          .flatMap(type -> names(type).stream())
          .distinct()
          .toList();
    }
    if (record == TargetSettings.Batch.class) {
      return List.of("max", "wait");
    }
    List<String> names = new ArrayList<>();
    if (Source.Settings.class.isAssignableFrom(record)
        || TargetSettings.class.isAssignableFrom(record)
        || TargetAuth.class.isAssignableFrom(record)) {
      names.add(ApiMapper.TARGET_TYPE);
    }
    for (RecordComponent component : record.getRecordComponents()) {
      JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
      if (isFlattened(component)) {
        names.addAll(names(component.getType()));
      } else {
        names.add(renamed == null ? component.getName() : renamed.value());
      }
    }
    return names;
  }

  /** Settings may come with all fields of their resource, so that a reply can be put back. */
  static List<String> accepted(Class<?> record) {
    if (Source.Settings.class.isAssignableFrom(record)) {
      List<String> accepted = new ArrayList<>(names(Source.class));
      accepted.removeAll(names(Source.Settings.class));
      accepted.addAll(names(record));
      return accepted;
    }
    return names(RESOURCE_OF_SETTINGS.getOrDefault(record, record));
  }

  /** The component whose own fields stand in its place: a resource's settings, or a selection. */
  static @Nullable RecordComponent flattened(Class<?> record) {
    return Stream.of(record.getRecordComponents())
        .filter(RecordFields::isFlattened)
        .findFirst()
        .orElse(null);
  }

  private static boolean isFlattened(RecordComponent component) {
    return component.getType() == Selection.class
        || (Resource.class.isAssignableFrom(component.getDeclaringRecord())
            && component.getName().equals("settings"));
  }
}
