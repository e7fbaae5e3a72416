package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.PATCH;
import static io.vertx.core.http.HttpMethod.PUT;

import dev.squirrelmq.Resource;
import dev.squirrelmq.Resources;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Saved;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.json.Json;
import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The five routes that apps, keys, subscriptions and sources have alike. */
final class ResourceRoutes<S, R extends Resource<S>> {
  private static final Parameter IF_MATCH =
      new Parameter("If-Match", String.class, "The `ETag` that it must still have.");
  private static final Parameter IF_NONE_MATCH =
      new Parameter("If-None-Match", String.class, "`*`: only create it, and replace nothing.");
  private static final Parameter FORCE =
      new Parameter("force", Boolean.class, "Also if messages would go undelivered.");
  private static final String ANY_VERSION = "*";
  private static final String NO_VERSION = "none";

  private final Class<S> settings;
  private final Class<R> type;
  private final Function<Squirrel, Resources<S, R>> resources;

  ResourceRoutes(Class<S> settings, Class<R> type, Function<Squirrel, Resources<S, R>> resources) {
    this.settings = settings;
    this.type = type;
    this.resources = resources;
  }

  /** A reply that carries the resource's version as its entity tag. */
  static Reply reply(int status, Resource<?> resource) {
    return Reply.json(status, resource).header("ETag", '"' + resource.version() + '"');
  }

  static Reply reply(Saved<? extends Resource<?>> saved) {
    return reply(saved.created() ? 201 : 200, saved.resource());
  }

  /** The routes below a path such as {@code /v1/keys}, with {@code variable} for the name. */
  List<Route> at(String path, String variable) {
    String one = path + "/{" + variable + "}";
    String kind = type.getSimpleName();
    String noun = kind.toLowerCase(Locale.ROOT);
    return List.of(
        new Route(GET, path, "list" + kind + "s", "List " + noun + "s by name")
            .lists(type)
            .blocking(call -> Listing.reply(call, of(call)::list)),
        new Route(GET, one, "get" + kind, "Read the " + noun)
            .answers(200, type)
            .blocking(call -> reply(200, of(call).get(call.subject()))),
        new Route(PUT, one, "put" + kind, "Create the " + noun + ", or replace its settings")
            .headers(List.of(IF_MATCH, IF_NONE_MATCH))
            .takes(settings)
            .answers(200, type)
            .answers(201, type)
            .blocking(this::put),
        new Route(PATCH, one, "patch" + kind, "Change some of the " + noun + "'s settings")
            .headers(List.of(IF_MATCH))
            .takes("application/merge-patch+json", schemas -> Map.of("type", "object"))
            .answers(200, type)
            .blocking(this::patch),
        new Route(DELETE, one, "delete" + kind, "Delete the " + noun)
            .headers(List.of(IF_MATCH))
            .query(FORCE)
            .answers(204, "", null)
            .bulk(this::delete));
  }

  private Reply put(Call call) {
    String ifNoneMatch = call.head().header(HttpHeaders.IF_NONE_MATCH);
    String version = requiredVersion(call);
    if (ifNoneMatch != null) {
      if (!ifNoneMatch.equals(ANY_VERSION) || version != null) {
        throw Rules.broken(IF_NONE_MATCH.name(), ifNoneMatch, "must be *, and without If-Match");
      }
      version = NO_VERSION;
    }
    return reply(of(call).put(call.subject(), call.json(settings), version));
  }

  private Reply patch(Call call) {
    byte[] patch = call.body();
    UnaryOperator<S> change = present -> Json.patch(present, patch, settings);
    String version = requiredVersion(call);
    if (version == null || version.equals(ANY_VERSION)) {
      return reply(200, of(call).update(call.subject(), change));
    }
    R present = of(call).get(call.subject());
    if (!present.version().equals(version)) {
      throw new SquirrelException.Outdated(
          "outdated",
          "If-Match "
              + Rules.quote(version)
              + " is not the version, "
              + Rules.quote(present.version()));
    }
    return reply(of(call).put(call.subject(), change.apply(present.settings()), version));
  }

  private Reply delete(Call call) {
    of(call).delete(call.subject(), call.query().flag(FORCE), requiredVersion(call));
    return Reply.empty(204);
  }

  /** Of several tags, the one that holds now. Proxies that compress make tags weak. */
  private @Nullable String requiredVersion(Call call) {
    List<String> versions =
        call.head().headers().getAll(HttpHeaders.IF_MATCH).stream()
            .flatMap(header -> Stream.of(header.split(",", -1)))
            .map(tag -> WireText.unquote(tag.strip().replaceFirst("^W/", "")))
            // Only If-None-Match may ask for that; with its quotes it is just a wrong version.
            .map(version -> version.equals(NO_VERSION) ? '"' + version + '"' : version)
            .toList();
    if (versions.size() > 1) {
      String present = of(call).get(call.subject()).version();
      if (versions.contains(present)) {
        return present;
      }
    }
    return versions.isEmpty() ? null : versions.get(0);
  }

  private Resources<S, R> of(Call call) {
    return resources.apply(call.squirrel());
  }
}
