package dev.squirrelmq.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.App;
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
import java.util.Optional;
import java.util.function.Function;

/** A kind of thing that is set up once and then used. */
record Kind<S, R extends Resource<S>>(
    String noun, Class<S> settings, Function<Squirrel, Resources<S, R>> access) {
  static final Kind<App.Settings, App> APP = new Kind<>("app", App.Settings.class, Squirrel::apps);
  static final Kind<Key.Settings, Key> KEY = new Kind<>("key", Key.Settings.class, Squirrel::keys);
  static final Kind<SubscriptionSettings, Subscription> SUBSCRIPTION =
      new Kind<>("subscription", SubscriptionSettings.class, Squirrel::subscriptions);
  static final Kind<Source.Settings, Source> SOURCE =
      new Kind<>("source", Source.Settings.class, Squirrel::sources);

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
    return withoutNulls(Json.mapper().valueToTree(value));
  }

  private static ObjectNode withoutNulls(ObjectNode object) {
    object.removeNulls();
    for (JsonNode field : object) {
      if (field instanceof ObjectNode inner) {
        withoutNulls(inner);
      }
    }
    return object;
  }
}
