package dev.squirrelmq.engine.spi.connector;

import java.util.Map;
import java.util.Set;

/**
 * The plug-in point: found by {@link java.util.ServiceLoader}, and chosen by {@code squirrel.mq}.
 */
public interface ConnectorProvider {
  /** The value of {@code squirrel.mq} that chooses it, in lower case. */
  String name();

  /**
   * The settings that it reads, each without the prefix {@code squirrel.NAME.}. A name such as
   * {@code properties.*} stands for every setting below {@code properties}.
   */
  Set<String> settings();

  /**
   * Starts the connector, without waiting for a connection.
   *
   * @param settings those of {@link #settings} that were given
   * @throws IllegalArgumentException naming a setting that is wrong
   */
  Connector start(Map<String, String> settings, ConnectorHost host);
}
