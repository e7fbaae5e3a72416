package dev.squirrelmq.examples.redis;

import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import dev.squirrelmq.engine.spi.connector.ConnectorProvider;
import java.util.Map;
import java.util.Set;
import redis.clients.jedis.RedisClient;

/** The broker that {@code squirrel.mq=redis} chooses. */
public final class RedisProvider implements ConnectorProvider {
  /** For {@link java.util.ServiceLoader}. */
  public RedisProvider() {}

  @Override
  public String name() {
    return "redis";
  }

  @Override
  public Set<String> settings() {
    return Set.of("url", "prefix");
  }

  @Override
  public Connector start(Map<String, String> settings, ConnectorHost host) {
    String url = settings.getOrDefault("url", "redis://localhost:6379");
    Streams streams = new Streams(settings.getOrDefault("prefix", "squirrel"));
    return new RedisBroker(client(url), streams, host);
  }

  /** Connects at its first use. */
  private static RedisClient client(String url) {
    try {
      return RedisClient.create(url);
    } catch (RuntimeException e) {
      // Without the cause, which quotes the URL and so its password.
      throw new IllegalArgumentException("squirrel.redis.url must look like redis://HOST:PORT");
    }
  }
}
