package dev.squirrelmq.client.listener;

import dev.squirrelmq.Delivery;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;

/** Runs the handler on a delivery, and settles the delivery by the handler's outcome. */
record HandlerInvoker(
    String subscription,
    Handler handler,
    boolean manualAck,
    List<Class<? extends Throwable>> doNotRetry) {
  private static final Logger LOG = System.getLogger(Listener.class.getName());

  void make(LeasedDelivery lease) {
    Delivery delivery = lease.delivery;
    try {
      handler.handle(delivery, lease);
      if (!manualAck) {
        lease.ack();
      }
    } catch (Throwable failure) {
      boolean hopeless = Failures.involves(failure, doNotRetry);
      if (hopeless) {
        lease.reject(Failures.describe(failure));
      } else {
        lease.nack(null, Failures.describe(failure));
      }
      LOG.log(
          Level.WARNING,
          "Attempt %d at message %s of %s failed%s"
              .formatted(
                  delivery.attempt(),
                  delivery.message().id(),
                  subscription,
                  hopeless ? ", and will not be retried" : ""),
          failure);
    } finally {
      // An interrupt flag that the handler left set must not fail the next delivery.
      var unused = Thread.interrupted();
    }
  }
}
