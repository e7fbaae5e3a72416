package dev.squirrelmq.engine.spi.connector;

import dev.squirrelmq.Source;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.TargetSettings;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A message broker that deliveries go out through and messages come in from. The store stays the
 * truth, so a broker that is away costs time and never a message. Methods may be called from any
 * thread.
 */
public interface Broker extends AutoCloseable {
  /**
   * Says what should exist, at start and after each change. It must not block: the broker works
   * towards the latest layout in the background, also after an outage.
   */
  void arrange(List<AppLayout> apps);

  /** Refuses, before it is saved, a target that can never work. It may block briefly. */
  void check(String app, TargetSettings.Amqp target);

  /** Refuses, before it is saved, a source that can never work. It may block briefly. */
  void check(String app, Source.Settings source);

  /**
   * Waits briefly until the latest layout of an app is in place, so that a caller who has just
   * saved a target or source can use it. It returns quietly if the broker is away.
   */
  void awaitArranged(String app);

  /** Whether a target's queue gives back what its consumers reject. It may block briefly. */
  default Subscription.Rejections rejections(String app, String queue) {
    return Subscription.Rejections.UNKNOWN;
  }

  /** Opens a subscription's target, without blocking. */
  Target open(String app, String subscription, TargetSettings.Amqp target);

  /** Makes or renews a broker user for an owner key, confined to its app, and gives its URI. */
  String credentials(String app, long keyId);

  boolean connected();

  /** Stops taking messages in, and settles with the broker what has been taken. */
  void stopIntake();

  @Override
  void close();

  /**
   * What one app needs from the broker.
   *
   * @param targets by subscription name
   * @param sources by name
   * @param formerSources what sources were before they were changed or deleted, the latest first;
   *     each stays until it is passed to {@link BrokerHost#undone}
   * @param ownerKeyIds the keys that may have a broker user; ids are never used twice
   */
  record AppLayout(
      String app,
      Map<String, TargetSettings.Amqp> targets,
      Map<String, Source.Settings> sources,
      List<Source> formerSources,
      Set<Long> ownerKeyIds) {}
}
