package dev.squirrelmq.client.listener;

import dev.squirrelmq.Delivery;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A delivery that a listener holds under a lease. Its {@link PrefetchWindow} guards the fields that
 * change.
 */
final class LeasedDelivery implements Acknowledgement {
  final Delivery delivery;
  private final PrefetchWindow window;

  /** When it was last granted or extended, by {@link System#nanoTime}. */
  long renewedAt = System.nanoTime();

  boolean extending;
  Stage stage = Stage.WAITING;

  LeasedDelivery(Delivery delivery, PrefetchWindow window) {
    this.delivery = delivery;
    this.window = window;
  }

  int size() {
    return delivery.message().body().size();
  }

  @Override
  public void ack() {
    window.settle(this, SettleRequest.ACK);
  }

  @Override
  public void skip() {
    window.settle(this, SettleRequest.SKIP);
  }

  @Override
  public void nack(@Nullable Duration delay, @Nullable String error) {
    window.settle(this, new SettleRequest(SettleRequest.Kind.NACK, delay, error));
  }

  @Override
  public void reject(@Nullable String error) {
    window.settle(this, new SettleRequest(SettleRequest.Kind.REJECT, null, error));
  }

  enum Stage {
    WAITING,
    RUNNING,
    RETURNED
  }
}
