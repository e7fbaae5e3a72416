package dev.squirrelmq.engine.pull;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.engine.access.Caller;
import dev.squirrelmq.engine.store.SubscriptionRow;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One open pull. Two are equal only if they are the same, since each has its own answer. */
record Waiter(
    Caller caller,
    SubscriptionRow subscription,
    Inlet.Request request,
    CompletableFuture<List<Delivery>> answer) {
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Waiter that && answer.equals(that.answer);
  }

  @Override
  public int hashCode() {
    return answer.hashCode();
  }
}
