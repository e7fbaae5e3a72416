package dev.squirrelmq.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.App;
import dev.squirrelmq.Identity;
import dev.squirrelmq.Key;
import dev.squirrelmq.Page;
import dev.squirrelmq.Resource;
import dev.squirrelmq.Resources;
import dev.squirrelmq.Source;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A kind of resource: app, key, subscription or source. */
record ResourceKind<S, R extends Resource<S>>(
    String noun, Class<S> settings, Function<Squirrel, Resources<S, R>> access) {
  /** A schedule's field that holds the user's own JSON, in which a null is a value. */
  static final String DATA = "data";

  static final ResourceKind<App.Settings, App> APP =
      new ResourceKind<>("app", App.Settings.class, Squirrel::apps);
  static final ResourceKind<Key.Settings, Key> KEY =
      new ResourceKind<>("key", Key.Settings.class, Squirrel::keys);
  static final ResourceKind<SubscriptionSettings, Subscription> SUBSCRIPTION =
      new ResourceKind<>("subscription", SubscriptionSettings.class, Squirrel::subscriptions);
  static final ResourceKind<Source.Settings, Source> SOURCE =
      new ResourceKind<>("source", Source.Settings.class, Squirrel::sources);

  /** What an app holds, in the order of applying: a subscription may name a key as its owner. */
  static final List<ResourceKind<?, ?>> IN_AN_APP = List.of(KEY, SUBSCRIPTION, SOURCE);

  static List<ResourceKind<?, ?>> readableBy(Identity caller) {
    return caller.permissions().role() == Key.Role.CLIENT ? List.of(SUBSCRIPTION) : IN_AN_APP;
  }

  String plural() {
    return noun + "s";
  }

  Resources<S, R> in(Squirrel squirrel) {
    return access.apply(squirrel);
  }

  List<R> all(Squirrel squirrel) {
    return Page.all(in(squirrel)::list);
  }

  Optional<R> find(Squirrel squirrel, String name) {
    try {
      return Optional.of(in(squirrel).get(name));
    } catch (SquirrelException.NotFound e) {
      return Optional.empty();
    }
  }

  /** Reads settings as strictly as the node does. */
  S read(Object fields) {
    return Json.read(Json.write(fields), settings);
  }

  /** A resource's or its settings' fields, without those that are unset. */
  static ObjectNode fields(Object value) {
    return withoutNulls((ObjectNode) Json.tree("the settings", Json.write(value)));
  }

  private static ObjectNode withoutNulls(ObjectNode object) {
    object.removeNulls();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (field.getValue() instanceof ObjectNode inner && !field.getKey().equals(DATA)) {
        withoutNulls(inner);
      }
    }
    return object;
  }
}
