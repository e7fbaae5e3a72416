package dev.squirrelmq.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.GetResponse;
import dev.squirrelmq.testbed.DatabaseServer;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.RabbitMq;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class TwoNodesTest {
  private static final AMQP.BasicProperties.Builder ORDERED =
      Peer.properties().headers(Map.of("squirrel-order-key", "k"));

  @Test
  void intakeStoresEachMessageOnceAndInOrderWhenTheReadingNodeIsKilled() {
    String virtualHost = RabbitMq.shared().newVirtualHost();
    NodeProcess.Builder settings =
        NodeProcess.builder()
            .database(DatabaseServer.chosen().newDatabase())
            .rabbitMq(RabbitMq.shared())
            .setting("squirrel.rabbitmq.url", virtualHost);
    try (NodeProcess first = settings.start();
        NodeProcess second = settings.start();
        Peer peer = new Peer(virtualHost)) {
      Calls squirrel = new Calls(second.admin());
      squirrel.subscribe("stream", Calls.queue("stream", true));
      List<String> bodies = IntStream.range(0, 60).mapToObj(Integer::toString).toList();

      for (String body : bodies) {
        peer.send("squirrel", "stream", ORDERED.messageId(body).build(), body.getBytes(UTF_8));
        if (body.equals("30")) {
          first.kill();
        }
      }

      Set<String> seen = new LinkedHashSet<>();
      while (seen.size() < bodies.size()) {
        GetResponse message = peer.take("stream");
        if (seen.add(Peer.text(message))) {
          squirrel.settle("stream", "ack", message);
        }
      }
      assertThat(seen).containsExactlyElementsOf(bodies);
      assertThat(second.admin().get("/v1/messages").ok().get("items")).hasSameSizeAs(bodies);
    }
  }
}
