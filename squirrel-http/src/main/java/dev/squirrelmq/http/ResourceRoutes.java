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
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The five routes that apps, keys, subscriptions and sources have alike. */
final class ResourceRoutes<S, R extends Resource<S>> {
  private static final String FORCE = "force";
  private static final String ANY_VERSION = "*";
  private static final String NO_VERSION = "none";

  private final Class<S> settings;
  private final Function<Squirrel, Resources<S, R>> resources;

  ResourceRoutes(Class<S> settings, Function<Squirrel, Resources<S, R>> resources) {
    this.settings = settings;
    this.resources = resources;
  }

  /** A reply that carries the resource's version as its entity tag. */
  static ApiReply reply(int status, Resource<?> resource) {
    return ApiReply.json(status, resource).header("ETag", '"' + resource.version() + '"');
  }

  static ApiReply reply(Saved<? extends Resource<?>> saved) {
    return reply(saved.created() ? 201 : 200, saved.resource());
  }

  /** The routes below a path such as {@code /v1/keys}, with {@code variable} for the name. */
  List<ApiRoute> at(String path, String variable) {
    String one = path + "/{" + variable + "}";
    return List.of(
        new ApiRoute(GET, path).paged().blocking(call -> ListReply.reply(call, of(call)::list)),
        new ApiRoute(GET, one).blocking(call -> reply(200, of(call).get(call.subject()))),
        new ApiRoute(PUT, one).blocking(this::put),
        new ApiRoute(PATCH, one).blocking(this::patch),
        new ApiRoute(DELETE, one).query(FORCE).bulk(this::delete));
  }

  private ApiReply put(ApiCall call) {
    String ifNoneMatch = call.head().header(HttpHeaders.IF_NONE_MATCH);
    String version = requiredVersion(call);
    if (ifNoneMatch != null) {
      if (!ifNoneMatch.equals(ANY_VERSION) || version != null) {
        throw Rules.broken("If-None-Match", ifNoneMatch, "must be *, and without If-Match");
      }
      version = NO_VERSION;
    }
    return reply(of(call).put(call.subject(), call.json(settings), version));
  }

  private ApiReply patch(ApiCall call) {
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

  private ApiReply delete(ApiCall call) {
    of(call).delete(call.subject(), call.query().flag(FORCE), requiredVersion(call));
    return ApiReply.empty(204);
  }

  /** The version in If-Match, or of several the current one. A proxy may have made a tag weak. */
  private @Nullable String requiredVersion(ApiCall call) {
    List<String> versions =
        call.head().headers().getAll(HttpHeaders.IF_MATCH).stream()
            .flatMap(header -> Stream.of(header.split(",", -1)))
            .map(tag -> WireText.unquote(tag.strip().replaceFirst("^W/", "")))
            // Only If-None-Match may ask for "none". With its quotes it is just a wrong version.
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

  private Resources<S, R> of(ApiCall call) {
    return resources.apply(call.squirrel());
  }
}
