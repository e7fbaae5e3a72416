package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.Rules;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a lane concludes from outcomes: that its receiver is down, gone or back, or its broker away.
 */
final class Health {
  private static final Logger LOG = LoggerFactory.getLogger(Health.class);
  private static final Duration BROKER_WAIT = Duration.ofSeconds(1);

  private final DeliveryContext core;
  private final Sender sender;
  private final Window window;
  private final Pump pump;
  private final Backoff backoff = new Backoff();
  private boolean halted;
  private boolean brokerAway;

  Health(DeliveryContext core, Sender sender, Window window, Pump pump) {
    this.core = core;
    this.sender = sender;
    this.window = window;
    this.pump = pump;
  }

  Backoff backoff() {
    return backoff;
  }

  /** Whether nothing at all may be sent for the moment. */
  boolean halted() {
    return halted;
  }

  /** Whether an outcome costs no attempt, and so leaves its delivery as it was. */
  boolean isFree(Outcome outcome) {
    return outcome instanceof Outcome.Gone
        || outcome instanceof Outcome.Unavailable
        || (backoff.active() && saysDown(outcome));
  }

  /** Carries on with a back-off that an earlier owner has begun. */
  void inheritBackoff(SubscriptionRow subscription) {
    if (subscription.settings().target() instanceof TargetSettings.Amqp) {
      brokerAway = true;
    } else if (!backoff.active()) {
      backoff.start();
    }
  }

  void judge(SubscriptionRow subscription, Outcome outcome) {
    if (outcome instanceof Outcome.Unavailable unavailable) {
      if (!halted) {
        brokerAway = true;
        sender.report(true, unavailable.error());
        core.threads().later(BROKER_WAIT, halt());
      }
    } else if (outcome instanceof Outcome.Failed failure && saysDown(failure)) {
      if (backoff.countFailure()) {
        LOG.warn(
            "Subscription {} is backing off: {}",
            subscription.name(),
            Rules.quote(failure.error()));
        window.clear();
      }
      if (backoff.active()) {
        sender.report(true, failure.error());
      }
    } else {
      if (outcome instanceof Outcome.Gone gone && !halted) {
        sender.pause(gone.error(), halt());
      }
      recover(subscription);
    }
  }

  /** Ends a back-off, if there is one, and lets the outage's retries go. */
  void recover(SubscriptionRow subscription) {
    if (backoff.end() || brokerAway) {
      brokerAway = false;
      window.fallBehind();
      sender.report(false, null);
      sender.store(
          () -> core.requeuer().all(subscription, Pending.Stage.OUTAGE, Pending.NEVER), () -> {});
    }
  }

  private static boolean saysDown(Outcome outcome) {
    return outcome instanceof Outcome.Failed failure && failure.kind() == Outcome.Kind.DOWN;
  }

  /** Returns what ends the halt. */
  private Runnable halt() {
    halted = true;
    window.clear();
    return pump.after(() -> halted = false);
  }
}
