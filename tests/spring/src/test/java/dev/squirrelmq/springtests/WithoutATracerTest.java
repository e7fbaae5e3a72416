package dev.squirrelmq.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Message;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.spring.SquirrelListener;
import org.junit.jupiter.api.Test;

class WithoutATracerTest extends OneApplication {
  @Override
  protected Application describe() {
    return Application.of(Relay.class).standalone();
  }

  @Test
  void aTracePassesThroughAListenerWithItsState() {
    String parent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

    squirrel().publish("first", "text", m -> m.traceparent(parent).header("tracestate", "a=1"));

    Message relayed = calls().first("second", Message.class);
    assertThat(relayed.traceparent()).isEqualTo(parent);
    assertThat(relayed.header("tracestate")).hasValue("a=1");
  }

  record Relay(Squirrel squirrel, Calls calls) {
    @SquirrelListener(subscription = "first", topics = "first")
    void first(String text) {
      squirrel.publish("second", text);
    }

    @SquirrelListener(subscription = "second", topics = "second")
    void second(Message message) {
      calls.add("second", message);
    }
  }
}
