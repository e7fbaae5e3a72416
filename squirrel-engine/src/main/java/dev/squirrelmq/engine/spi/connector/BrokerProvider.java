package dev.squirrelmq.engine.spi.connector;

import java.util.Map;
import java.util.Set;

/**
 * The plug-in point: found by {@link java.util.ServiceLoader}, and chosen by {@code squirrel.mq}.
 */
public interface BrokerProvider {
  /** The value of {@code squirrel.mq} that chooses it, in lower case. */
  String name();

  /** The settings that it reads, each without the prefix {@code squirrel.NAME.}. */
  Set<String> settings();

  /**
   * Starts a broker, without waiting for a connection.
   *
   * @param settings those of {@link #settings} that were given
   * @throws IllegalArgumentException naming a setting that is wrong
   */
  Broker start(Map<String, String> settings, BrokerHost host);
}
