package dev.squirrelmq.examples.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.DocSnippets;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Project;
import dev.squirrelmq.testbed.Redis;
import dev.squirrelmq.testbed.Wait;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.params.XAddParams;
import redis.clients.jedis.params.XReadGroupParams;

class PlugInTest {
  @Test
  @Tag("servers")
  void aRunningNodeLoadsTheJarAndRetriesWhatAConsumerGivesBack() {
    NodeProcess.Builder settings =
        NodeProcess.builder()
            .setting(
                "squirrel.plugins", Project.path("examples/redis-broker/target/redis-broker.jar"))
            .setting("squirrel.mq", "Redis")
            .setting("squirrel.redis.url", Redis.shared().url());
    try (NodeProcess node = settings.start();
        RedisClient redis = RedisClient.create(Redis.shared().url())) {
      String subscription =
          "{topics: ['order.#'], target: {type: 'amqp', queue: 'work'}, retry: {initialDelay: '10ms'}}";
      node.admin().put("/v1/subscriptions/credit", Api.json(subscription)).expect(201);

      redis.xadd(
          "squirrel:default:in",
          new XAddParams(),
          Map.of("squirrel-topic", "order.add", "squirrel-body", "42", "x-delay", "100"));
      Map<String, String> first = next(redis);
      redis.xadd(
          "squirrel:default:returns",
          new XAddParams(),
          Map.of("squirrel-receipt", first.get("squirrel-receipt"), "squirrel-error", "no credit"));

      assertThat(first).containsEntry("squirrel-body", "42").containsEntry("squirrel-attempt", "1");
      assertThat(next(redis))
          .containsEntry("squirrel-id", first.get("squirrel-id"))
          .containsEntry("squirrel-attempt", "2");
      assertThat(node.admin().get("/v1/messages/" + first.get("squirrel-id")).text())
          .contains("no credit");
    }
  }

  @Test
  void theGuideQuotesThisExample() {
    assertThat(DocSnippets.of("docs/brokers.md").javaMissingFrom("examples/redis-broker/src"))
        .isEmpty();
  }

  private static Map<String, String> next(RedisClient redis) {
    var unread = Map.of("squirrel:default:queue:work", StreamEntryID.XREADGROUP_UNDELIVERED_ENTRY);
    var found =
        Wait.until(
            () -> redis.xreadGroup("consumers", "test", new XReadGroupParams().count(1), unread),
            streams -> streams != null && !streams.isEmpty());
    return found.get(0).getValue().get(0).getFields();
  }
}
