package dev.squirrelmq.engine.webhook;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.WebhookReply;
import dev.squirrelmq.engine.auth.Caller;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One request to a webhook source. A front end gives it each piece of the body, has it verified,
 * and then has the body published. No method blocks.
 */
public final class WebhookCall {
  private final Webhooks webhooks;
  private final WebhookSource source;
  private final WebhookRequest request;
  private final @Nullable WebhookSignature signature;
  private boolean verified;

  WebhookCall(
      Webhooks webhooks,
      WebhookSource source,
      WebhookRequest request,
      @Nullable WebhookSignature signature) {
    this.webhooks = webhooks;
    this.source = source;
    this.request = request;
    this.signature = signature;
  }

  public void update(byte[] piece) {
    if (signature != null) {
      signature.update(piece);
    }
  }

  /**
   * Checks the signature, and only then the rate limit. So forged requests do not use up the
   * sender's allowance.
   *
   * @return the caller that the request counts as from now on
   */
  public Caller verify() {
    if (signature != null) {
      signature.verify();
    }
    webhooks.admit(source);
    verified = true;
    return source.caller();
  }

  /** Completes once the message is durable. */
  public CompletableFuture<WebhookReply> publish(byte[] body) {
    if (!verified) {
      throw new IllegalStateException("the request has not been verified");
    }
    return webhooks.publish(source, request, body).thenApply(stored -> source.settings().reply());
  }

  /** Keeps the refusal that the sender gets, as the source's {@code lastRefusal}. */
  public void refused(SquirrelException refusal) {
    webhooks.refusals().add(source.key(), refusal);
  }
}
