package dev.squirrelmq.spring.inbox;

import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.inbox.RedisInbox;
import dev.squirrelmq.spring.context.Work;
import dev.squirrelmq.spring.setup.SquirrelProperties;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/** The Redis inbox, on the application's own connections. */
record LeasingInbox(RedisInbox marks) implements Inbox, AutoCloseable {
  static LeasingInbox start(
      Squirrel squirrel, RedisConnectionFactory connections, SquirrelProperties.Inbox settings) {
    StringRedisTemplate redis = new StringRedisTemplate(connections);
    return new LeasingInbox(
        RedisInbox.builder(
                squirrel,
                (script, keys, args) ->
                    redis.execute(RedisScript.of(script, String.class), keys, args.toArray()))
            .lease(settings.lease())
            .retention(settings.retention())
            .start());
  }

  @Override
  public boolean once(String subscription, String messageId, Work work) throws Exception {
    return marks.once(subscription, messageId, work::run);
  }

  @Override
  public void close() {
    marks.close();
  }
}
