package dev.squirrelmq.javaapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.inbox.RedisInbox;
import dev.squirrelmq.client.inbox.RedisScripts;
import dev.squirrelmq.testbed.Redis;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.RedisClient;

/**
 * The usual SETNX before the work loses a message when the work fails or its process dies, when a
 * second copy is skipped during work that then fails, and when consumers share the key; and its
 * short expiry lets long work run twice. The inherited tests cover failures and shared keys.
 */
@Tag("servers")
class RedisInboxTest extends InboxContract {
  private static final Duration SHORT_LEASE = Duration.ofSeconds(4);

  @AutoClose
  private static final RedisClient jedis = RedisClient.create(URI.create(Redis.shared().url()));

  private final RedisScripts scripts =
      (script, keys, args) -> (String) jedis.eval(script, keys, args);

  @AutoClose
  private final RedisInbox inbox = RedisInbox.builder(asked, scripts).clock(now::get).start();

  @Override
  boolean once(String subscription, String id, RedisInbox.Work work) throws Exception {
    return inbox.once(subscription, id, work);
  }

  @Override
  void cleanUp() {
    inbox.cleanUp();
  }

  @Test
  void aProcessThatDiesDuringTheWorkLeavesNoMark() throws Exception {
    RedisInbox doomed = RedisInbox.builder(squirrel, scripts).lease(SHORT_LEASE).start();
    Future<Boolean> frozen = Threads.start(() -> doomed.once(name, "1", gate::pass));
    gate.awaitArrivals(1);

    doomed.close();

    assertThat(count(name, "1")).isTrue();
    frozen.cancel(true);
  }

  @Test
  void workThatOutlastsTheLeaseRunsOnceAndTheOtherCopyIsRetried() throws Exception {
    try (RedisInbox hasty = RedisInbox.builder(squirrel, scripts).lease(SHORT_LEASE).start()) {
      Future<Boolean> first = Threads.start(() -> hasty.once(name, "1", gate::pass));
      gate.awaitArrivals(1);

      assertThatThrownBy(() -> hasty.once(name, "1", runs::incrementAndGet))
          .isInstanceOf(SquirrelException.Conflict.class);

      gate.open();
      assertThat(first.get()).isTrue();
      assertThat(count(name, "1")).isFalse();
      assertThat(runs).hasValue(0);
    }
  }
}
