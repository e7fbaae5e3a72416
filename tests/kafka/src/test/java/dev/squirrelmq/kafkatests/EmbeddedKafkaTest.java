package dev.squirrelmq.kafkatests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.server.Node;
import dev.squirrelmq.testbed.Kafka;
import dev.squirrelmq.testbed.Wait;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node inside an application, which brings its own Kafka client. */
@Tag("servers")
class EmbeddedKafkaTest {
  @TempDir Path folder;

  private Node start(String servers, Map<String, String> properties) {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "squirrel.data-dir",
                folder.toString(),
                "squirrel.mq",
                "Kafka",
                "squirrel.kafka.bootstrap-servers",
                servers));
    properties.forEach((key, value) -> settings.put("squirrel.kafka.properties." + key, value));
    return Node.builder(settings).http(false).start();
  }

  @Test
  void aWrongPasswordIsAnOutageThatSaysSo() {
    String name = Stock.newName();
    Stock.create(name);
    try (Node node = start(Stock.KAFKA.saslServers(), Kafka.sasl("hunter2"))) {
      var subscriptions = node.squirrel().subscriptions();
      subscriptions.put(
          "out", SubscriptionSettings.builder(TargetSettings.kafka(name), "#").build());
      node.squirrel().publish("a", "waited");

      String state =
          Wait.until(
              () -> String.valueOf(subscriptions.get("out").lastError()),
              text -> text.contains("SaslAuthentication"));
      assertThat(state).doesNotContain("hunter2");
    }
    try (Node node = start(Stock.KAFKA.saslServers(), Kafka.sasl(Kafka.PASSWORD))) {
      assertThat(Stock.header(Stock.read(name, 1).get(0), "squirrel-attempt")).isEqualTo("1");
      assertThat(node.squirrel().subscriptions().get("out").stats().failed()).isZero();
    }
  }

  @Test
  void aSettingThatCanNeverWorkStopsTheStart() {
    String servers = Stock.KAFKA.servers();
    assertThatThrownBy(() -> start("", Map.of()))
        .hasMessageContaining("squirrel.kafka.bootstrap-servers must be given");
    assertThatThrownBy(() -> start("127.0.0.1", Map.of()))
        .hasMessageContaining("bootstrap.servers");
    assertThatThrownBy(() -> start(servers, Map.of("acks", "1")))
        .hasMessageContaining("acks must be all");
    assertThatThrownBy(() -> start(servers, Map.of("group.id", "mine")))
        .hasMessageContaining("Squirrel sets it");
    assertThatThrownBy(() -> start(servers, Map.of("security.protocol", "SASL")))
        .hasMessageContaining("security.protocol");
    Map<String, String> unquoted = new HashMap<>(Kafka.sasl(""));
    unquoted.put("sasl.jaas.config", "a.Module required username=me hunter2;");
    assertThatThrownBy(() -> start(servers, unquoted))
        .hasMessageContaining("sasl.jaas.config")
        .message()
        .doesNotContain("hunter2");
  }
}
