package dev.squirrelmq.client.listener;

import dev.squirrelmq.Delivery;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A delivery in a listener's hands. Its {@link Window} guards the fields that change. */
final class Lease implements Acknowledgement {
  final Delivery delivery;
  private final Window window;

  /** When it was last granted or extended, by {@link System#nanoTime}. */
  long renewedAt = System.nanoTime();

  boolean extending;
  Stage stage = Stage.WAITING;

  Lease(Delivery delivery, Window window) {
    this.delivery = delivery;
    this.window = window;
  }

  int size() {
    return delivery.message().body().size();
  }

  @Override
  public void ack() {
    window.settle(this, Verdict.ACK);
  }

  @Override
  public void skip() {
    window.settle(this, Verdict.SKIP);
  }

  @Override
  public void nack(@Nullable Duration delay, @Nullable String error) {
    window.settle(this, new Verdict(Verdict.Kind.NACK, delay, error));
  }

  @Override
  public void reject(@Nullable String error) {
    window.settle(this, new Verdict(Verdict.Kind.REJECT, null, error));
  }

  enum Stage {
    WAITING,
    RUNNING,
    RETURNED
  }
}
