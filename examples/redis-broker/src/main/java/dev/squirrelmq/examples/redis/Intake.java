package dev.squirrelmq.examples.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Futures;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.params.XAddParams;
import redis.clients.jedis.params.XReadParams;
import redis.clients.jedis.resps.StreamEntryBinary;

/**
 * Hands the entries of producers and consumers to the engine, and deletes each once it is durable.
 *
 * <p>Every node reads every entry, from the start of the stream and one after the other. With the
 * entry's id as idempotency key, that stores each once and in order, and needs no coordination.
 */
final class Intake {
  private static final int BATCH = 16;
  private static final int BLOCK_MILLIS = 500;

  private final RedisClient redis;
  private final Streams streams;
  private final ConnectorHost host;

  Intake(RedisClient redis, Streams streams, ConnectorHost host) {
    this.redis = redis;
    this.streams = streams;
    this.host = host;
  }

  /** Waits briefly for entries and takes them. It is false if some must be tried again later. */
  boolean take(List<String> apps) {
    Map<String, String> appByStream = new HashMap<>();
    for (String app : apps) {
      appByStream.put(streams.in(app), app);
      appByStream.put(streams.returns(app), app);
    }
    var fromStart =
        appByStream.keySet().stream()
            .collect(Collectors.toMap(key -> key.getBytes(UTF_8), key -> new StreamEntryID()));
    var found = redis.xreadBinary(new XReadParams().count(BATCH).block(BLOCK_MILLIS), fromStart);
    boolean all = true;
    if (found != null) {
      for (var entries : found) {
        String stream = new String(entries.getKey(), UTF_8);
        String app = requireNonNull(appByStream.get(stream));
        all &= entries.getValue().stream().allMatch(entry -> take(app, stream, entry));
      }
    }
    return all;
  }

  private boolean take(String app, String stream, StreamEntryBinary entry) {
    Fields fields = Fields.read(entry.getFields());
    try {
      if (stream.equals(streams.in(app))) {
        Futures.await(host.publish(app, "redis", fields.toEnvelope("redis-" + entry.getID())));
      } else {
        String error = fields.text(Fields.ERROR, "given back by its consumer");
        Futures.await(host.returned(app, fields.text(Fields.RECEIPT, ""), error));
      }
    } catch (SquirrelException refusal) {
      if (refusal.retryAfter() != null) {
        return false;
      }
      Fields invalid = fields.with(Fields.ERROR, refusal.detail());
      redis.xadd(streams.invalid(app).getBytes(UTF_8), new XAddParams(), invalid.toEntry());
    }
    redis.xdel(stream, entry.getID());
    return true;
  }
}
