package dev.squirrelmq.engine.rules;

import dev.squirrelmq.App;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.catalog.Grant;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The limits that a publish must pass: the key's rate, the app's rate and the app's backlog. */
record Admission(AppTransaction tx) {
  private static final Duration BACKLOG_WAIT = Duration.ofSeconds(1);

  /** Names the rows that {@link #admit} will need. */
  void prepare(Caller caller) {
    App.Settings app = tx.app().row().settings();
    if (app.maxPending() != null) {
      tx.counters().expectAll(tx.app());
    }
    if (app.ratePerSecond() != null) {
      tx.buckets().expect(tx.app().id());
    }
    Grant grant = tx.app().grant(caller.keyId());
    if (grant != null && grant.key().settings().ratePerSecond() != null) {
      tx.buckets().expect(caller.keyId());
    }
  }

  /** Refuses the messages, or takes them from each rate limit. */
  void admit(Access access, int count) {
    App.Settings app = tx.app().row().settings();
    // A client key's backlog does not count, or a partner could stop everybody's publishing.
    if (app.maxPending() != null
        && tx.scheduled() + tx.counters().pendingOfOwners(tx.app()) + count > app.maxPending()) {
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
}
