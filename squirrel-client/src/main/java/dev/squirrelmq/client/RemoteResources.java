package dev.squirrelmq.client;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Resource;
import dev.squirrelmq.Resources;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Saved;
import org.jspecify.annotations.Nullable;

/** The five calls that apps, keys, subscriptions and sources have in common. */
abstract class RemoteResources<S, R extends Resource<S>> implements Resources<S, R> {
  final ApiTransport endpoint;
  private final String collection;
  private final Class<R> type;

  RemoteResources(ApiTransport endpoint, String collection, Class<R> type) {
    this.endpoint = endpoint;
    this.collection = collection;
    this.type = type;
  }

  @Override
  public Saved<R> put(String name, S settings, @Nullable String ifVersion) {
    ApiRequest call = ApiRequest.put(collection, checked(name)).json(requireNonNull(settings));
    return saved(
        "none".equals(ifVersion)
            ? call.header("If-None-Match", "*")
            : call.header("If-Match", entityTag(ifVersion)));
  }

  @Override
  public R get(String name) {
    return endpoint.send(ApiRequest.get(collection, checked(name))).as(type);
  }

  @Override
  public Page<R> list(Paging paging) {
    return endpoint.send(ApiRequest.get(collection).paging(paging)).pageOf(type);
  }

  @Override
  public void delete(String name, boolean force, @Nullable String ifVersion) {
    endpoint.send(
        ApiRequest.delete(collection, checked(name))
            .query("force", force ? "true" : null)
            .header("If-Match", entityTag(ifVersion)));
  }

  final Saved<R> saved(ApiRequest call) {
    ApiResponse reply = endpoint.send(call);
    return new Saved<>(reply.as(type), reply.created());
  }

  final ApiRequest action(String name, String action) {
    return ApiRequest.post(collection, checked(name), action);
  }

  /** Refuses a name that is empty or only dots, because its URL would be another route's. */
  static String checked(String name) {
    Rules.name("name", name);
    return name;
  }

  private static @Nullable String entityTag(@Nullable String version) {
    return version == null || version.equals("*") ? version : '"' + version + '"';
  }
}
