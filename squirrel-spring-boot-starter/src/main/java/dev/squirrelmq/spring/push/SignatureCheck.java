package dev.squirrelmq.spring.push;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.client.PushVerifier;
import dev.squirrelmq.spring.setup.SetupException;
import dev.squirrelmq.spring.setup.SquirrelProperties;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks pushes against the given secrets, and against those of the named subscriptions. Other
 * subscriptions' secrets are not accepted, because a partner knows its own secret and could forge a
 * push with it.
 */
final class SignatureCheck {
  private static final Logger log = LoggerFactory.getLogger(SignatureCheck.class);

  private final @Nullable PushVerifier given;
  private final Map<String, FetchedSecret> bySubscription = new HashMap<>();

  SignatureCheck(SquirrelProperties.Push settings, Function<String, Subscription> subscriptions) {
    try {
      given =
          settings.secrets().isEmpty()
              ? null
              : new PushVerifier(settings.secrets(), InstantSource.system());
    } catch (SquirrelException.Invalid e) {
      throw new SetupException(
          "squirrel.push.secrets is wrong.", "Each value: " + e.detail() + ".");
    }
    for (String name : settings.subscriptions()) {
      bySubscription.put(name, new FetchedSecret(name, subscriptions));
    }
  }

  /** Throws the refusal to answer with, unless the push is genuine. */
  void verify(UnaryOperator<@Nullable String> header, byte[] body) {
    FetchedSecret fetched = bySubscription.get(header.apply(PushHeaders.SUBSCRIPTION));
    if (fetched != null) {
      try {
        fetched.notOlderThan(FetchedSecret.LIFE).verify(header, body);
      } catch (SquirrelException.Unauthenticated maybeRotated) {
        fetched.notOlderThan(FetchedSecret.LEAST_LIFE).verify(header, body);
      }
    } else if (given != null) {
      given.verify(header, body);
    } else {
      throw new SquirrelException.Unauthenticated(
          "bad-signature", PushHeaders.SUBSCRIPTION + " names no subscription that may push here");
    }
  }

  /** A subscription's secret, read again from time to time so that a rotation is followed. */
  private static final class FetchedSecret {
    static final Duration LIFE = Duration.ofMinutes(1);

    /** Forged requests must not each cause a call to Squirrel. */
    static final Duration LEAST_LIFE = Duration.ofSeconds(1);

    private final String name;
    private final Function<String, Subscription> subscriptions;
    private @Nullable PushVerifier verifier;
    private long askedAt = System.nanoTime() - LIFE.toNanos();

    FetchedSecret(String name, Function<String, Subscription> subscriptions) {
      this.name = name;
      this.subscriptions = subscriptions;
    }

    synchronized PushVerifier notOlderThan(Duration age) {
      if (System.nanoTime() - askedAt >= (verifier == null ? LEAST_LIFE : age).toNanos()) {
        fetch();
        askedAt = System.nanoTime();
      }
      if (verifier == null) {
        throw new SquirrelException.Unavailable(
            "no-secret", "the receiver cannot read the secret of " + name, null);
      }
      return verifier;
    }

    private void fetch() {
      try {
        String secret = subscriptions.apply(name).secret();
        verifier = secret == null ? null : new PushVerifier(secret);
      } catch (SquirrelException e) {
        log.warn("Cannot read the signing secret of {}: {}", name, e.detail());
        verifier = e.retryAfter() == null ? null : verifier;
      }
    }
  }
}
