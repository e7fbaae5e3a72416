package dev.squirrelmq.rabbitmq;

import dev.squirrelmq.Source;

/**
 * Marks the sources that stand in for a queue's own bindings, as {@code squirrel adopt} makes them.
 */
public final class AdoptedSources {
  /** Such a source sets this header to its exchange, and its subscriptions filter by it. */
  public static final String HEADER = "adopted-from";

  private AdoptedSources() {}

  static boolean includes(Source.Amqp source) {
    return source.exchange().equals(source.headers().get(HEADER));
  }
}
