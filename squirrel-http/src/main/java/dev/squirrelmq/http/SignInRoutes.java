package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.Gateway;
import dev.squirrelmq.http.oidc.OpenIdProvider;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The console's own routes for OpenID Connect. They are not part of the API.
 *
 * <p>A session's token is sent like any other, in a header. There is no cookie, so a request from
 * another site carries no credential. No route reads a body, so a stranger takes no memory.
 */
record SignInRoutes(Gateway gateway, @Nullable OpenIdProvider provider) {
  private static final String CODE = "code";
  private static final String PERSON = "person";
  private static final String VERIFIER = "Code-Verifier";
  private static final String SESSION = "/auth/session";

  List<ApiRoute> all() {
    return List.of(
        new ApiRoute(GET, "/auth/provider").open(head -> ApiReply.ok(offer())),
        new ApiRoute(POST, "/auth/begin")
            .openAsynchronous(head -> required().begin().thenApply(ApiReply::ok)),
        new ApiRoute(POST, SESSION).openAsynchronous(this::signIn),
        new ApiRoute(GET, SESSION)
            .openAsynchronous(
                head ->
                    gateway
                        .sessions()
                        .apps(head.token())
                        .thenApply(apps -> ApiReply.ok(new Reach(apps)))),
        new ApiRoute(DELETE, SESSION)
            .openAsynchronous(
                head ->
                    gateway
                        .sessions()
                        .close(head.token())
                        .thenApply(closed -> ApiReply.empty(204))),
        new ApiRoute(DELETE, "/auth/sessions").openAsynchronous(this::signOutPerson));
  }

  private Offer offer() {
    return new Offer(provider == null ? null : provider.settings().consoleUrl().toString());
  }

  private CompletableFuture<ApiReply> signIn(RequestHead head) {
    OpenIdProvider openId = required();
    String code = QueryString.parse(head.query(), List.of(CODE)).text(CODE);
    return openId
        .finish(requireNonNullElse(code, ""), requireNonNullElse(head.single(VERIFIER), ""))
        .thenCompose(person -> gateway.sessions().open(person, openId.settings().sessionTime()))
        .thenApply(token -> ApiReply.json(201, new Opened(token)));
  }

  private CompletableFuture<ApiReply> signOutPerson(RequestHead head) {
    String person = QueryString.parse(head.query(), List.of(PERSON)).text(PERSON);
    if (person == null) {
      throw new SquirrelException.Invalid("person is required");
    }
    Rules.label(PERSON, person);
    return gateway
        .authenticate(head.token(), null)
        .thenCompose(view -> gateway.sessions().closeAllOf(gateway.callerOf(view), person))
        .thenApply(count -> ApiReply.ok(new Closed(count)));
  }

  private OpenIdProvider required() {
    if (provider == null) {
      throw new SquirrelException.NotFound("no-provider", "this node has no squirrel.oidc.issuer");
    }
    return provider;
  }

  /** The URL is null on a node without a provider. */
  record Offer(@Nullable String consoleUrl) {}

  record Opened(String token) {}

  record Closed(int count) {}

  record Reach(List<String> apps) {}
}
