package dev.squirrelmq.springtests.boot4;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.server.Node;
import dev.squirrelmq.springtests.Application;
import dev.squirrelmq.springtests.ListenerSuite;
import dev.squirrelmq.springtests.Order;
import dev.squirrelmq.springtests.RefusedStartTest;
import dev.squirrelmq.springtests.Running;
import dev.squirrelmq.testbed.Cleanup;
import dev.squirrelmq.testbed.Ports;
import dev.squirrelmq.testbed.Postgres;
import dev.squirrelmq.testbed.RabbitMq;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.slf4j.spi.SLF4JServiceProvider;

class MergedSetupTest {
  @Test
  void aBareApplicationOpensNoPortRefusesServiceNamesAndKeepsItsMessagesOverARestart() {
    Path folder = Cleanup.temporaryFolder("kept");
    Supplier<Application> bare =
        () ->
            Application.of()
                .set("squirrel.url", "")
                .set("squirrel.data-dir", folder.toString())
                .set("squirrel.app", "shop");
    String id;
    try (var context = bare.get().start()) {
      Squirrel squirrel = context.getBean(Squirrel.class);
      id = squirrel.publish("kept", Order.SAMPLE).id();

      assertThat(squirrel.identity().app()).isEqualTo("shop");
      assertThatThrownBy(context.getBean(Node.class)::url)
          .hasMessageContaining("without its HTTP API");
      assertThatThrownBy(() -> MergedTest.bind(squirrel, "s", "lb://billing/hook"))
          .hasMessageContaining("Spring Cloud LoadBalancer");
      assertThat(RefusedStartTest.refusalOf(bare.get()))
          .contains("Squirrel's node cannot start", folder.toString());
    }

    try (var context = bare.get().start()) {
      assertThat(context.getBean(Squirrel.class).messages().trace(id).topic()).isEqualTo("kept");
    }
  }

  @Test
  void theVariablesThatKubernetesSetsForServicesNeitherOpenAPortNorHideOne() {
    Map<String, Object> pod = new HashMap<>();
    for (String suffix :
        List.of("", "_APP", "_URL", "_MDC", "_TIMEOUT", "_PUSH", "_OUTBOX", "_MQ", "_DATABASE")) {
      pod.put("SQUIRREL" + suffix + "_SERVICE_HOST", "127.0.0.1");
      pod.put("SQUIRREL" + suffix + "_SERVICE_PORT", "7420");
      pod.put("SQUIRREL" + suffix + "_PORT", "tcp://127.0.0.1:7420");
      pod.put("SQUIRREL" + suffix + "_PORT_7420_TCP", "tcp://127.0.0.1:7420");
      pod.put("SQUIRREL" + suffix + "_PORT_7420_TCP_PORT", "7420");
    }
    int port = Ports.reserve();

    try (var closed = Application.of().merged().variables(pod).start()) {
      assertThatThrownBy(closed.getBean(Node.class)::url)
          .hasMessageContaining("without its HTTP API");
    }
    try (var open =
        Application.of()
            .merged()
            .variables(pod)
            .set("squirrel.port", "${SQUIRREL_PORT:" + port + "}")
            .start()) {
      assertThat(open.getBean(Node.class).url()).endsWith(":" + port);
    }
  }

  @Test
  @Tag("servers")
  void aMergedNodeRunsOnPostgresAndFeedsItsListenersThroughRabbitMq() {
    var store = Postgres.shared().newDatabase();
    try (var context =
        Application.of(ListenerSuite.Methods.class)
            .merged()
            .set("squirrel.admin-token", "a-token-for-this-test")
            .set("squirrel.database.url", store.url())
            .set("squirrel.database.username", store.user())
            .set("squirrel.database.password", store.password())
            .set("squirrel.mq", "rabbitmq")
            .set("squirrel.rabbitmq.url", RabbitMq.shared().newVirtualHost())
            .start()) {
      Running app = Running.of(context);

      assertThat(
              app.await(DeliveryState.DELIVERED, app.squirrel().publish("flaky", "text"))
                  .attempts())
          .hasSize(3);
      assertThat(app.squirrel().subscriptions().get("flaky").settings().target())
          .isInstanceOf(TargetSettings.Amqp.class);
    }
  }

  @Test
  void aMisspeltSettingStopsTheStart() {
    assertThat(
            RefusedStartTest.refusalOf(Application.of().merged().set("squirrel.retension", "1d")))
        .contains("did you mean squirrel.retention");
  }

  @Test
  void theServerBringsNoSecondLoggingBackEnd() {
    assertThat(
            ServiceLoader.load(SLF4JServiceProvider.class).stream()
                .map(provider -> provider.type().getSimpleName()))
        .containsExactly("LogbackServiceProvider");
  }

  @Test
  void anIdeCanCompleteEverySetting() throws IOException {
    Map<String, String> described = new HashMap<>();
    for (URL file :
        Collections.list(
            getClass()
                .getClassLoader()
                .getResources("META-INF/spring-configuration-metadata.json"))) {
      try (InputStream content = file.openStream()) {
        for (JsonNode property : Json.mapper().readTree(content).path("properties")) {
          described.put(property.get("name").asText(), property.path("description").asText());
        }
      }
    }
    described.values().removeIf(String::isEmpty);

    assertThat(described.keySet())
        .contains("squirrel.url", "squirrel.inbox.type", "squirrel.push.paths")
        .containsAll(
            Node.settingKeys().stream()
                .filter(key -> !key.startsWith("squirrel.log."))
                .map(key -> key.replace(".*", ""))
                .toList());
  }
}
