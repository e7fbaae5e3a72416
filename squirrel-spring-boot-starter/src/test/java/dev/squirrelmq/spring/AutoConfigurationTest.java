package dev.squirrelmq.spring;

import static dev.squirrelmq.spring.Applications.bare;
import static dev.squirrelmq.spring.Applications.merged;
import static dev.squirrelmq.spring.Applications.withDatabase;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.MessageState;
import dev.squirrelmq.Messages;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.json.JsonCodec;
import dev.squirrelmq.server.Node;
import dev.squirrelmq.spring.listener.ListenerRegistry;
import dev.squirrelmq.spring.setup.NodeConnection;
import dev.squirrelmq.spring.setup.SquirrelProperties;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

class AutoConfigurationTest {
  private static final String[] REMOTE = {
    "squirrel.url=http://squirrel.invalid", "squirrel.token=t"
  };

  record Order(int orderId) {}

  static class Credit {
    @SquirrelListener(subscription = "credit", topics = "order.add")
    void credit(Order order) {}
  }

  @Test
  void withoutAUrlANodeRunsInTheApplication(@TempDir Path folder) {
    withDatabase(merged(folder))
        .withBean(Credit.class)
        .run(
            context -> {
              assertThat(context).hasSingleBean(Node.class).hasSingleBean(Outbox.class);
              assertThat(context.getBean(Squirrel.class).publish("order.add", new Order(1)).state())
                  .isEqualTo(MessageState.ROUTED);
            });
  }

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void aListenerThatGetsNoInboxIsNamedInTheLog(@TempDir Path folder, CapturedOutput log) {
    merged(folder)
        .withBean(Credit.class)
        .run(context -> assertThat(log).containsPattern("credit.* runs without the inbox"));
  }

  @Test
  void withoutAnOutboxACancelOrRescheduleThatCouldNotRollBackIsRefused(@TempDir Path folder) {
    var elsewhere =
        new TransactionTemplate(
            new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));
    merged(folder)
        .run(
            context -> {
              Squirrel squirrel = context.getBean(Squirrel.class);
              Messages messages = squirrel.messages();
              String id = squirrel.publish("a", "x", it -> it.delay(Duration.ofHours(1))).id();

              assertThatThrownBy(() -> elsewhere.execute(tx -> messages.cancel(id)))
                  .hasMessageContaining("no DataSource");
              assertThatThrownBy(
                      () -> elsewhere.execute(tx -> messages.reschedule(id, Duration.ZERO)))
                  .hasMessageContaining("no DataSource");

              assertThat(messages.trace(id).state()).isEqualTo(MessageState.SCHEDULED);
              assertThat(messages.cancel(id).state()).isEqualTo(MessageState.CANCELLED);
            });
  }

  @Test
  void rowsUnderTheServicesFormerNameAreReported(@TempDir Path folder) {
    var service = withDatabase(merged(folder));
    service.run(
        context ->
            new JdbcTemplate(context.getBean(DataSource.class))
                .update(
                    """
                    INSERT INTO squirrel_outbox
                      (name, action, message, request, request_size, created_at, owner, leased_until)
                    VALUES ('former', 'publish', 'key:k', X'00', 1, 0, 'dead', 0)
                    """));
    var warned = new CompletableFuture<String>();
    Logger outboxLog = Logger.getLogger(Outbox.class.getName());
    outboxLog.setFilter(record -> warned.complete(record.getMessage()));
    try {
      service.run(
          context -> assertThat(warned.get(1, TimeUnit.MINUTES)).contains("outbox \"former\""));
    } finally {
      outboxLog.setFilter(null);
    }
  }

  @Test
  void kafkaInAListOfBrokersNeedsItsClient(@TempDir Path folder) {
    merged(folder)
        .withPropertyValues(
            "squirrel.mq[0]=kafka",
            "squirrel.kafka.bootstrap-servers[0]=kafka.invalid:1",
            "squirrel.kafka.properties[sasl.mechanism]=PLAIN")
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .hasStackTraceContaining("add the dependency org.apache.kafka:kafka-clients"));
  }

  @Test
  void aUrlMeansStandaloneAndNeedsAToken() {
    bare()
        .withPropertyValues(REMOTE)
        .run(
            context -> {
              assertThat(context).doesNotHaveBean(Node.class).doesNotHaveBean(Outbox.class);
              assertThat(context.getBean(NodeConnection.class).mode()).isEqualTo("standalone");
            });
    bare()
        .withPropertyValues(REMOTE[0])
        .run(context -> assertThat(context).getFailure().hasStackTraceContaining("squirrel.token"));
  }

  @Test
  void withNeitherAUrlNorANodeTheStartFailsUnlessSquirrelIsDisabled() {
    var noNode =
        bare()
            .withClassLoader(
                new FilteredClassLoader(Applications.OLD_ACTUATOR, "dev.squirrelmq.server"));

    noNode.run(context -> assertThat(context).getFailure().hasMessageContaining("has no node"));
    noNode
        .withPropertyValues("squirrel.enabled=false")
        .run(context -> assertThat(context).hasSingleBean(Squirrel.class));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "http://squirrel.invalid"})
  void aDisabledSquirrelStartsNothingAndRefusesEveryCall(String url, @TempDir Path folder) {
    withDatabase(merged(folder))
        .withPropertyValues("squirrel.enabled=false", "squirrel.url=" + url, "squirrel.mq=rabbitmq")
        .withBean(Credit.class)
        .run(
            context -> {
              assertThat(context)
                  .doesNotHaveBean(Node.class)
                  .doesNotHaveBean(Outbox.class)
                  .doesNotHaveBean(ListenerRegistry.class);
              Squirrel squirrel = context.getBean(Squirrel.class);
              var transaction =
                  new TransactionTemplate(context.getBean(JdbcTransactionManager.class));

              assertThatThrownBy(() -> transaction.execute(status -> squirrel.publish("a", "x")))
                  .hasMessageContaining("squirrel.enabled is false");
              assertThatThrownBy(() -> squirrel.messages().cancel("key:a"))
                  .hasMessageContaining("squirrel.enabled is false");
              assertThat(squirrel.publishAsync("a", "x")).isCompletedExceptionally();
            });
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void listenersAndTheOutboxCanBeTurnedOffAlone() {
    withDatabase(bare())
        .withPropertyValues(REMOTE)
        .withPropertyValues("squirrel.listener.enabled=false", "squirrel.outbox.enabled=false")
        .withBean(Credit.class)
        .run(
            context ->
                assertThat(context)
                    .hasSingleBean(Squirrel.class)
                    .doesNotHaveBean(ListenerRegistry.class)
                    .doesNotHaveBean(Outbox.class));
  }

  @Test
  void payloadsAreWrittenByTheApplicationsCodecOrElseByItsMapper() {
    JsonMapper mapper =
        JsonMapper.builder().propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE).build();
    PayloadCodec own = new JsonCodec();
    var withMapper = bare().withPropertyValues(REMOTE).withBean(JsonMapper.class, () -> mapper);

    withMapper.run(
        context ->
            assertThat(context.getBean(Squirrel.class).codec().encode(new Order(1)).asText())
                .isEqualTo("{\"order_id\":1}"));
    withMapper
        .withBean(PayloadCodec.class, () -> own)
        .run(context -> assertThat(context.getBean(Squirrel.class).codec()).isSameAs(own));
  }

  @Test
  void listsInTheSettingsMayHaveFullWidthCommas() {
    bare()
        .withPropertyValues(REMOTE)
        .withPropertyValues("squirrel.mdc=user，\u3000request", "squirrel.push.subscriptions=a、b")
        .run(
            context -> {
              SquirrelProperties settings = context.getBean(SquirrelProperties.class);
              assertThat(settings.mdc()).containsExactly("user", "request");
              assertThat(settings.push().subscriptions()).containsExactly("a", "b");
            });
  }
}
