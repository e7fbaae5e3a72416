package dev.squirrelmq.engine.rules;

import dev.squirrelmq.App;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The limits that a publish must pass: the key's rate, the app's rate and the app's backlog. */
final class Admission {
  private static final Duration BACKLOG_WAIT = Duration.ofSeconds(1);

  private final AppTransaction tx;
  private @Nullable Long pendingAtStart;

  private Admission(AppTransaction tx) {
    this.tx = tx;
  }

  static Admission of(AppTransaction tx) {
    return tx.part(Admission.class, Admission::new);
  }

  /** Refuses the messages, or takes them from every allowance. */
  void admit(Access access, int count) {
    App.Settings app = tx.app().row().settings();
    if (app.maxPending() != null && pending() + count > app.maxPending()) {
      throw new SquirrelException.Throttled(
          "too-many-pending",
          "the app has reached its maxPending of " + app.maxPending(),
          BACKLOG_WAIT);
    }
    TokenBucket ofKey =
        check("key", access.caller().keyId(), access.permissions().ratePerSecond(), count);
    TokenBucket ofApp = check("app", tx.app().id(), app.ratePerSecond(), count);
    if (ofKey != null) {
      ofKey.take(count);
    }
    if (ofApp != null) {
      ofApp.take(count);
    }
  }

  private @Nullable TokenBucket check(
      String holder, long holderId, @Nullable Double rate, int count) {
    if (rate == null) {
      return null;
    }
    TokenBucket bucket = new TokenBucket(tx, holderId, rate);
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
          tx.openingCounters().of(tx.app().id()).stream()
              .filter(counter -> counts(counter.subscriptionId()))
              .mapToLong(counter -> counter.counts().pending())
              .sum();
    }
    return tx.scheduled()
        + pendingAtStart
        + tx.allChanges().stream()
            .filter(changes -> counts(changes.subscriptionId()))
            .mapToLong(changes -> changes.counts().pending())
            .sum();
  }

  /** A third party's backlog does not count: it could otherwise stop everybody's publishing. */
  private boolean counts(long subscriptionId) {
    SubscriptionRow subscription = tx.app().subscription(subscriptionId);
    return subscription != null && !Access.isClients(tx.app(), subscription);
  }
}
