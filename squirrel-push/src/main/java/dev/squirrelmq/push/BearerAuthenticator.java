package dev.squirrelmq.push;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Caches one target's access token. All pushes share one request for a token, and a token in use is
 * renewed in the background, so no push waits for it.
 */
final class BearerAuthenticator implements Authenticator {
  private static final long RENEWAL_RETRY_NANOS = Duration.ofSeconds(5).toNanos();

  /** A token is renewed after 3/4 of its lifetime, and is not sent after 9/10 of it. */
  private record Cached(String value, long renewAt, long endsAt) {
    static Cached of(AccessToken token, long askedAt) {
      long lifetime = token.lifetime().toNanos();
      return new Cached(token.value(), askedAt + lifetime / 4 * 3, askedAt + lifetime / 10 * 9);
    }
  }

  private final Supplier<Future<AccessToken>> server;
  private final LongSupplier nanoTime;
  private @Nullable Cached cached;
  private @Nullable Future<Cached> fetching;

  BearerAuthenticator(Supplier<Future<AccessToken>> server, LongSupplier nanoTime) {
    this.server = server;
    this.nanoTime = nanoTime;
  }

  /** A 401 gets a fresh token and one more try, because a token can be revoked at any time. */
  @Override
  public Future<ReceiverReply> send(Request request) {
    return token()
        .compose(
            token ->
                send(request, token)
                    .compose(
                        reply ->
                            reply.status() == 401
                                ? replace(token).compose(it -> send(request, it))
                                : Future.succeededFuture(reply)));
  }

  /** A receiver may quote the token, and its reply is stored for viewers to read. */
  private static Future<ReceiverReply> send(Request request, Cached token) {
    return request.sendWith("Bearer " + token.value()).map(reply -> reply.masking(token.value()));
  }

  private Future<Cached> token() {
    long now = nanoTime.getAsLong();
    Cached token = cached;
    if (token == null || now - token.endsAt() >= 0) {
      return fetch();
    }
    if (now - token.renewAt() >= 0) {
      cached = new Cached(token.value(), now + RENEWAL_RETRY_NANOS, token.endsAt());
      fetch();
    }
    return Future.succeededFuture(token);
  }

  /** Another push may have replaced the refused token already. */
  private Future<Cached> replace(Cached refused) {
    if (cached != null && cached.endsAt() == refused.endsAt()) {
      cached = null;
    }
    return token();
  }

  private Future<Cached> fetch() {
    if (fetching == null || fetching.isComplete()) {
      long askedAt = nanoTime.getAsLong();
      fetching = server.get().map(token -> keep(Cached.of(token, askedAt)));
    }
    return fetching;
  }

  private Cached keep(Cached token) {
    cached = token;
    return token;
  }
}
