package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.Rules;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What one of Squirrel's own topics has still to say about one subscription, and when it may. All
 * nodes share it, so their events together keep to one a minute.
 *
 * @param count what has happened since the last event
 * @param error the last error among that
 * @param quotedId the message whose receiver gave that error, or 0
 * @param raisedAt when the last of that happened
 * @param quietUntil no event is published before this time
 * @param ongoing whether the subscription is still down or behind
 */
public record AlertRow(
    long appId,
    long subscriptionId,
    Kind kind,
    long count,
    @Nullable String error,
    long quotedId,
    long raisedAt,
    long quietUntil,
    boolean ongoing) {

  /** What has happened to the subscription. */
  public enum Kind {
    DEAD,
    DOWN,
    UP,
    BEHIND,
    PAUSED,
    DISCARDED;

    private final String topic = Rules.RESERVED_WORD + "." + name().toLowerCase(Locale.ROOT);

    public String topic() {
      return topic;
    }
  }

  public static AlertRow blank(SubscriptionRow subscription, Kind kind) {
    return new AlertRow(subscription.appId(), subscription.id(), kind, 0, null, 0, 0, 0, false);
  }

  public AlertRow plus(long more, @Nullable String lastError, long lastQuotedId, long now) {
    return new AlertRow(
        appId,
        subscriptionId,
        kind,
        count + more,
        lastError,
        lastQuotedId,
        now,
        quietUntil,
        ongoing);
  }

  public AlertRow asOngoing(boolean still) {
    return new AlertRow(
        appId, subscriptionId, kind, count, error, quotedId, raisedAt, quietUntil, still);
  }

  public AlertRow quietAtLeastUntil(long time) {
    return new AlertRow(
        appId,
        subscriptionId,
        kind,
        count,
        error,
        quotedId,
        raisedAt,
        Math.max(quietUntil, time),
        ongoing);
  }

  /** With nothing left to say. */
  public AlertRow cleared(long newQuietUntil) {
    return new AlertRow(appId, subscriptionId, kind, 0, null, 0, raisedAt, newQuietUntil, ongoing);
  }
}
