package dev.squirrelmq.engine;

import dev.squirrelmq.Squirrel;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.webhook.WebhookCall;
import dev.squirrelmq.engine.webhook.WebhookRequest;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a front end, such as the HTTP API, needs from the engine. No method blocks. */
public interface Gateway {
  /**
   * The view that a token gives. The future is usually complete on return.
   *
   * @param app the app that the admin acts in, null for the default; a key may name only its own
   */
  CompletableFuture<Squirrel> authenticate(String token, @Nullable String app);

  ConsoleSessions sessions();

  /** Who a view from {@link #authenticate} acts for; equal for all tokens of one key. */
  Caller callerOf(Squirrel view);

  /** Begins a request to a webhook source. The future is usually complete on return. */
  CompletableFuture<WebhookCall> openWebhook(WebhookRequest request);

  Readiness readiness();

  /** The largest body that a message may have, in bytes. */
  int maxBodySize();

  /**
   * Whether a publish can be accepted now.
   *
   * @param store {@code up}, {@code down}, {@code full} or {@code stopping}
   * @param broker {@code up}, {@code down} or {@code embedded}
   */
  record Readiness(boolean ready, String store, String broker) {}
}
