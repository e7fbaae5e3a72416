package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One open pull. It is not a record, because two pulls with equal requests must stay distinct. */
final class OpenPull {
  private final Caller caller;
  private final boolean client;
  private final SubscriptionRow subscription;
  private final Inlet.Request request;
  private final CompletableFuture<List<Delivery>> answer;

  OpenPull(
      Access access,
      SubscriptionRow subscription,
      Inlet.Request request,
      CompletableFuture<List<Delivery>> answer) {
    this.caller = access.caller();
    this.client = access.isClient();
    this.subscription = subscription;
    this.request = request;
    this.answer = answer;
  }

  Caller caller() {
    return caller;
  }

  boolean isClient() {
    return client;
  }

  SubscriptionRow subscription() {
    return subscription;
  }

  Inlet.Request request() {
    return request;
  }

  CompletableFuture<List<Delivery>> answer() {
    return answer;
  }
}
