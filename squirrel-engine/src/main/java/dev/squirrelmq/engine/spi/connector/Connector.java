package dev.squirrelmq.engine.spi.connector;

import dev.squirrelmq.Source;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A way out for deliveries, a way in for messages, or both. A connector is only given targets and
 * sources of the types that it names. The store holds the truth, so a connector whose server is
 * away costs time and never a message. Methods may be called from any thread.
 */
public interface Connector extends AutoCloseable {
  /** The values of {@link TargetSettings#type} that it serves. */
  Set<String> targetTypes();

  /** The values of {@link Source.Settings#type} that it serves; none by default. */
  default Set<String> sourceTypes() {
    return Set.of();
  }

  /**
   * Whether it hands messages to a server that an app's own services share; true by default. Only
   * owners may set a broker's targets. Their deliveries carry receipts, and lack the {@link
   * TypeHints} of third parties.
   */
  default boolean isBroker() {
    return true;
  }

  /**
   * Refuses a new target that is malformed or not allowed, with a {@code SquirrelException}. It is
   * called inside a transaction, so it must be quick and do no I/O.
   *
   * @param privateAddresses whether the caller may reach addresses that are not public
   */
  default void validate(TargetSettings target, boolean privateAddresses) {}

  /**
   * Refuses, before it is saved, a target that can never work. It is called outside any
   * transaction, so it may ask a server or do other slow work.
   */
  default void check(String app, TargetSettings target) {}

  /** The same for a source. */
  default void check(String app, Source.Settings source) {}

  /** Opens a target without blocking. It is closed and opened again when its endpoint changes. */
  Target open(Endpoint endpoint);

  /**
   * Tells a broker, or a connector with sources, what should exist: at the start and after each
   * change. It must not block. The connector works towards the latest layout in the background,
   * also after an outage.
   */
  default void arrange(List<AppLayout> apps) {}

  /**
   * Waits briefly until the latest layout of an app is in place, so that a caller who has just
   * saved a target or source can use it. It returns quietly if the server is away.
   */
  default void awaitArranged(String app) {}

  /**
   * Whether a target's queue gives back what its consumers reject; empty if that does not apply. It
   * may block briefly.
   */
  default Optional<Subscription.Rejections> rejections(String app, TargetSettings target) {
    return Optional.empty();
  }

  /**
   * Describes a route in the broker by which a subscription's queue gets the same messages again;
   * empty if none is known. It may block briefly.
   */
  default Optional<String> leftoverBinding(String app, SubscriptionSettings subscription) {
    return Optional.empty();
  }

  /**
   * Makes or renews a user for an owner key, confined to its app, and gives its URI; empty if the
   * connector makes no users.
   */
  default Optional<String> credentials(String app, long keyId) {
    return Optional.empty();
  }

  /** Whether its server can be reached; true by default. */
  default boolean connected() {
    return true;
  }

  /** Whether it could now remove what it has set up for an app; by default, while connected. */
  default boolean canForget(String app) {
    return connected();
  }

  /** Stops taking messages in, and settles with the server what has been taken. */
  default void stopIntake() {}

  @Override
  default void close() {}

  /**
   * What one app needs from the connector.
   *
   * @param targets by subscription name
   * @param sources by name
   * @param savedAt when each source was last changed
   * @param formerSources what sources were before they were changed or deleted, the latest first;
   *     each stays until it is passed to {@link ConnectorHost#undone}
   * @param ownerKeyIds the keys that may have a user on the server; ids are never used twice
   */
  record AppLayout(
      String app,
      Map<String, ? extends TargetSettings> targets,
      Map<String, Source.Settings> sources,
      Map<String, Instant> savedAt,
      List<Source> formerSources,
      Set<Long> ownerKeyIds) {
    /** With sources that were saved just now. */
    public AppLayout(
        String app,
        Map<String, ? extends TargetSettings> targets,
        Map<String, Source.Settings> sources,
        List<Source> formerSources,
        Set<Long> ownerKeyIds) {
      this(
          app,
          targets,
          sources,
          sources.keySet().stream().collect(Collectors.toMap(name -> name, name -> Instant.now())),
          formerSources,
          ownerKeyIds);
    }

    /** The targets, for a connector that serves one type. */
    public <T extends TargetSettings> Map<String, T> targets(Class<T> type) {
      Map<String, T> typed = new TreeMap<>();
      targets.forEach((subscription, target) -> typed.put(subscription, type.cast(target)));
      return typed;
    }

    /** The sources, for a connector that serves one type. */
    public <T extends Source.Settings> Map<String, T> sources(Class<T> type) {
      Map<String, T> typed = new TreeMap<>();
      sources.forEach((name, source) -> typed.put(name, type.cast(source)));
      return typed;
    }
  }
}
