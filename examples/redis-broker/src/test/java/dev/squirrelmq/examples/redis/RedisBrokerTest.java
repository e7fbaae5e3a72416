package dev.squirrelmq.examples.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Body;
import dev.squirrelmq.engine.spi.connector.BrokerContract;
import dev.squirrelmq.testbed.Redis;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.params.XAddParams;
import redis.clients.jedis.params.XReadParams;
import redis.clients.jedis.resps.StreamEntryBinary;

@Tag("servers")
class RedisBrokerTest extends BrokerContract {
  private final String prefix = UUID.randomUUID().toString();
  private final TcpProxy proxy = TcpProxy.to(Redis.shared().port());
  private final RedisClient redis = RedisClient.create(Redis.shared().url());

  @Override
  protected String name() {
    return "redis";
  }

  @Override
  protected Map<String, String> settings() {
    return Map.of("url", "redis://127.0.0.1:" + proxy.port(), "prefix", prefix);
  }

  @Override
  protected void cutOff() {
    proxy.down();
  }

  @Override
  protected void reconnect() {
    proxy.restore();
  }

  @Override
  protected void produce(String topic, Body body, Map<String, String> headers) {
    Map<String, byte[]> fields = new HashMap<>();
    headers.forEach((name, value) -> fields.put(name, value.getBytes(UTF_8)));
    fields.put("squirrel-topic", topic.getBytes(UTF_8));
    fields.put("squirrel-content-type", body.contentType().getBytes(UTF_8));
    fields.put("squirrel-body", body.bytes());
    redis.xadd(
        key("in").getBytes(UTF_8),
        new XAddParams(),
        fields.entrySet().stream()
            .collect(Collectors.toMap(f -> f.getKey().getBytes(UTF_8), Map.Entry::getValue)));
  }

  @Override
  protected Consumed consume() {
    return take(key("queue:" + QUEUE));
  }

  @Override
  protected void giveBack() {
    String receipt = consume().headers().get("squirrel-receipt");
    redis.xadd(key("returns"), new XAddParams(), Map.of("squirrel-receipt", receipt));
  }

  @Override
  protected void deleteQueue() {
    redis.del(key("queue:" + QUEUE));
  }

  @Override
  protected String nextInvalid() {
    return take(key("invalid")).headers().get("squirrel-error");
  }

  @Override
  protected void leave() {
    proxy.close();
    redis.close();
  }

  private String key(String name) {
    return prefix + ":" + APP + ":" + name;
  }

  private Consumed take(String stream) {
    Wait.until(() -> redis.xlen(stream), length -> length > 0);
    var fromStart = Collections.singletonMap(stream.getBytes(UTF_8), new StreamEntryID());
    StreamEntryBinary entry =
        redis.xreadBinary(new XReadParams().count(1), fromStart).get(0).getValue().get(0);
    redis.xdel(stream, entry.getID());
    Map<String, byte[]> bytes = new HashMap<>();
    entry.getFields().forEach((name, value) -> bytes.put(new String(name, UTF_8), value));
    Map<String, String> texts = new HashMap<>();
    bytes.forEach((name, value) -> texts.put(name, new String(value, UTF_8)));
    Body body = Body.of(bytes.get("squirrel-body"), texts.get("squirrel-content-type"));
    return new Consumed(texts.get("squirrel-id"), body, texts);
  }
}
