package dev.squirrelmq.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.Wait;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class TlsTest {
  @Test
  void amqpsChecksTheHostNameAndGoesOnToTheNextHost(@TempDir Path folder) throws Exception {
    String plain = RabbitMq.shared().newVirtualHost();
    String virtualHost = plain.substring(plain.lastIndexOf('/'));
    Path trustStore = folder.resolve("localhost.p12");
    try (TlsFront front = new TlsFront(RabbitMq.shared().port(), trustStore);
        Peer peer = new Peer(plain)) {
      String wrongName = "amqps://guest:guest@127.0.0.1:" + front.port();
      NodeProcess.Builder settings =
          NodeProcess.builder()
              .setting("squirrel.mq", "RabbitMQ")
              .setting("squirrel.rabbitmq.url", wrongName + virtualHost)
              .jvmOptions(
                  "-Djavax.net.ssl.trustStore=" + trustStore,
                  "-Djavax.net.ssl.trustStorePassword=" + TlsFront.PASSWORD);
      try (NodeProcess node = settings.start()) {
        Calls squirrel = new Calls(node.admin());
        squirrel.subscribe("secure", Calls.queue("secure", false), 1);
        squirrel.publish("secure", "secret");
        Wait.until(node::log, log -> log.contains("No subject alternative names"));

        node.set("squirrel.rabbitmq.url", wrongName + ",localhost:" + front.port() + virtualHost);
        node.restart();

        assertThat(Peer.text(peer.take("secure"))).isEqualTo("secret");

        node.set("squirrel.rabbitmq.url", "amqps://localhost:" + front.port() + virtualHost);
        node.restart();
        squirrel.publish("secure", "to one host");

        assertThat(Peer.text(peer.take("secure"))).isEqualTo("to one host");
      }
    }
  }
}
