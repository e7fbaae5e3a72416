package dev.squirrelmq.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Trace;
import dev.squirrelmq.spring.SquirrelListener;
import dev.squirrelmq.testbed.Redis;
import dev.squirrelmq.testbed.Wait;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.core.StringRedisTemplate;

@Tag("servers")
class RedisInboxTest extends OneApplication {
  @Override
  protected Application describe() {
    return Application.of(Methods.class)
        .standalone()
        .with("redis")
        .set("spring.data.redis.url", Redis.shared().url());
  }

  @Test
  void withoutSqlAFailureLeavesNoMarkARepeatIsSkippedAndEachListenerHasItsOwnMarks() {
    String id = squirrel().publish("mail", "text").id();
    awaitDelivered(id);

    assertThat(squirrel().subscriptions().replay("mail", Selection.of(id), true)).isOne();
    awaitDelivered(id);

    assertThat(squirrel().messages().trace(id).deliveries().get(0).attempts())
        .extracting(Trace.Attempt::skipped)
        .containsExactly(null, null, true);
    assertThat(calls().of("mail")).hasSize(2);
    assertThat(calls().of("sms")).hasSize(1);
    assertThat(bean(StringRedisTemplate.class).keys("squirrel:inbox:*mail*")).isNotEmpty();
  }

  private void awaitDelivered(String id) {
    Wait.until(
        () -> squirrel().messages().trace(id).deliveries().stream().map(Trace.Leg::state).toList(),
        List.of(DeliveryState.DELIVERED, DeliveryState.DELIVERED)::equals);
  }

  record Methods(Calls calls) {
    @SquirrelListener(subscription = "mail", topics = "mail", initialDelay = "10ms")
    void mail(String text) {
      if (calls.add("mail", text) == 1) {
        throw new IllegalStateException("an expected failure");
      }
    }

    @SquirrelListener(subscription = "sms", topics = "mail")
    void sms(String text) {
      calls.add("sms", text);
    }
  }
}
