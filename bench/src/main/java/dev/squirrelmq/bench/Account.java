package dev.squirrelmq.bench;

import dev.squirrelmq.bench.load.Door;
import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Publishers;
import dev.squirrelmq.bench.load.Receivers;
import dev.squirrelmq.bench.load.Stamp;
import dev.squirrelmq.bench.load.Wire;
import dev.squirrelmq.client.SquirrelClient;
import dev.squirrelmq.testbed.Api;
import java.util.List;
import java.util.Map;

/** One key's way into one app. Each subscription is named after its only topic, unless told. */
record Account(Api api, Door door) {
  void push(String topic, String url) {
    push(topic, topic, url);
  }

  void push(String name, String topic, String url) {
    subscribe(name, topic, Map.of("type", "http", "url", url));
  }

  SquirrelClient client() {
    return SquirrelClient.builder(api.url(), door.token()).build();
  }

  void pull(String topic) {
    subscribe(topic, topic, Map.of("type", "pull"));
  }

  void subscribe(String name, String topic, Map<String, Object> target) {
    api.put(
            "/v1/subscriptions/" + name,
            Map.of("topics", List.of(topic), "target", target, "concurrency", 64))
        .ok();
  }

  /** Subscribes a prompt receiver to a topic, and returns the ledger of what it gets. */
  Ledger receiver(Wire wire, String topic) {
    var ledger = new Ledger();
    push(topic, Receivers.prompt(wire, ledger));
    return ledger;
  }

  /** Fills the store with tiny messages, a thousand to a request. */
  void fill(Wire wire, String topic, Ledger ledger, int count, String... members)
      throws InterruptedException {
    Publishers.fill(wire, door.batch(topic, 1000, Stamp.TINY, members), ledger, count);
  }
}
