package dev.squirrelmq.engine.publish;

import dev.squirrelmq.App;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.access.Access;
import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.store.SubscriptionRow;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The limits that a publish must pass: the key's rate, the app's rate and the app's backlog. */
final class Admission {
  private static final Duration BACKLOG_WAIT = Duration.ofSeconds(1);

  private final Ledger ledger;
  private @Nullable Long pendingAtStart;

  private Admission(Ledger ledger) {
    this.ledger = ledger;
  }

  static Admission of(Ledger ledger) {
    return ledger.part(Admission.class, Admission::new);
  }

  /** Refuses the messages, or takes them from every allowance. */
  void admit(Access access, int count) {
    App.Settings app = ledger.app().row().settings();
    if (app.maxPending() != null && pending() + count > app.maxPending()) {
      throw new SquirrelException.Throttled(
          "too-many-pending",
          "the app has reached its maxPending of " + app.maxPending(),
          BACKLOG_WAIT);
    }
    Bucket ofKey =
        check("key", access.caller().keyId(), access.permissions().ratePerSecond(), count);
    Bucket ofApp = check("app", ledger.app().id(), app.ratePerSecond(), count);
    if (ofKey != null) {
      ofKey.take(count);
    }
    if (ofApp != null) {
      ofApp.take(count);
    }
  }

  private @Nullable Bucket check(String holder, long holderId, @Nullable Double rate, int count) {
    if (rate == null) {
      return null;
    }
    Bucket bucket = new Bucket(ledger, holderId, rate);
    Duration wait = bucket.waitFor(count);
    if (!wait.isZero()) {
      String limit = BigDecimal.valueOf(rate).stripTrailingZeros().toPlainString();
      throw new SquirrelException.Throttled(
          "rate-limited", "the " + holder + " is past its ratePerSecond of " + limit, wait);
    }
    return bucket;
  }

  private long pending() {
    if (pendingAtStart == null) {
      pendingAtStart =
          ledger.openingCounters().of(ledger.app().id()).stream()
              .filter(counter -> counts(counter.subscriptionId()))
              .mapToLong(counter -> counter.counts().pending())
              .sum();
    }
    return ledger.scheduled()
        + pendingAtStart
        + ledger.tallies().stream()
            .filter(tally -> counts(tally.subscriptionId()))
            .mapToLong(tally -> tally.counts().pending())
            .sum();
  }

  /** A third party's backlog does not count: it could otherwise stop everybody's publishing. */
  private boolean counts(long subscriptionId) {
    SubscriptionRow subscription = ledger.app().subscription(subscriptionId);
    return subscription != null && !Access.isClients(ledger.app(), subscription);
  }
}
