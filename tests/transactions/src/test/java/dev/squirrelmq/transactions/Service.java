package dev.squirrelmq.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Wait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A running Spring Boot application, with an app of its own on a node that all share. */
public record Service(ConfigurableApplicationContext context) implements AutoCloseable {
  private static NodeProcess sharedNode;

  public static Builder of(Class<?>... beans) {
    return new Builder(beans);
  }

  /** Where {@link Builder#startProcess} begins. */
  public static void main(String[] arguments) throws InterruptedException {
    SpringApplication.run(Base.class, arguments);
    Thread.currentThread().join();
  }

  public static synchronized NodeProcess node() {
    if (sharedNode == null) {
      sharedNode = NodeProcess.builder().start();
    }
    return sharedNode;
  }

  public static void afterCommit(Runnable action) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCommit() {
            action.run();
          }
        });
  }

  public static void beforeCommit(Runnable action) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void beforeCommit(boolean readOnly) {
            action.run();
          }
        });
  }

  public static void afterCompletion(Runnable action) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCompletion(int status) {
            action.run();
          }
        });
  }

  /** Runs work that must end by {@link #fail}. */
  public static void failing(Runnable work) {
    assertThat(catchThrowable(work::run)).isInstanceOf(Planned.class);
  }

  public static void fail() {
    throw new Planned();
  }

  public <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  public Squirrel squirrel() {
    return bean(Squirrel.class);
  }

  public Outbox outbox() {
    return bean(Outbox.class);
  }

  public TransactionTemplate template(String manager) {
    return new TransactionTemplate(context.getBean(manager, PlatformTransactionManager.class));
  }

  public void publish(String topic) {
    squirrel().publish(topic, "text");
  }

  /** The topics that match the pattern, oldest first, once every committed row has been relayed. */
  public List<String> sent(String pattern) {
    Wait.until(outbox()::status, status -> status.waiting() == 0);
    return arrived(pattern);
  }

  public List<String> arrived(String pattern) {
    List<String> topics = new ArrayList<>();
    squirrel()
        .messages()
        .list(MessageQuery.ALL.withTopic(pattern), new Paging(100, null))
        .items()
        .forEach(message -> topics.add(0, message.topic()));
    return topics;
  }

  /** Has the listener of that name run the script, and waits until it has succeeded or given up. */
  public Handled handle(String listener, Scripts.Script script) {
    return handle(listener, null, script);
  }

  public Handled handle(String listener, String tenant, Scripts.Script script) {
    String name = bean(Scripts.class).add(script);
    String id = squirrel().publish(listener, name, message -> message.tenant(tenant)).id();
    Handled handled = new Handled(this, listener, id, name);
    handled.delivery();
    return handled;
  }

  @Override
  public void close() {
    context.close();
  }

  /** A message that a listener has been given. */
  public record Handled(Service service, String listener, String id, String script) {
    public Trace.Leg delivery() {
      return Wait.until(
              () -> service.squirrel().messages().trace(id).deliveries(),
              legs -> legs.size() == 1 && legs.get(0).state() != DeliveryState.PENDING)
          .get(0);
    }

    public List<String> errors() {
      return delivery().attempts().stream()
          .filter(attempt -> attempt.outcome() == Trace.Outcome.FAILURE)
          .map(Trace.Attempt::error)
          .toList();
    }

    /** Delivers it again, as a crash between the commit and the acknowledgement does. */
    public Handled repeat() {
      assertThat(delivery().state()).as("after %s", errors()).isEqualTo(DeliveryState.DELIVERED);
      assertThat(service.squirrel().subscriptions().replay(listener, Selection.of(id), true))
          .isOne();
      assertThat(delivery().state()).as("after %s", errors()).isEqualTo(DeliveryState.DELIVERED);
      return this;
    }

    public int calls() {
      return service.bean(Scripts.class).calls(script);
    }
  }

  /** Describes an application. Each that it starts uses the same key and databases. */
  public static final class Builder {
    private final Map<String, Object> properties = new HashMap<>();

    private Builder(Class<?>... beans) {
      Api.Reply key = node().newApp().put("/v1/keys/service", Api.json("{role: 'owner'}"));
      set("squirrel.url", node().url());
      set("squirrel.token", key.expect(201).json().get("token").asText());
      set("spring.application.name", UUID.randomUUID());
      beans(beans);
    }

    public Builder beans(Class<?>... beans) {
      return set(
          "spring.main.sources",
          Stream.of(beans).map(Class::getName).collect(Collectors.joining(",")));
    }

    public Builder set(String key, Object value) {
      properties.put(key, value);
      return this;
    }

    public Builder database(String name, Database database) {
      return set("test.url." + name, database.url()).set("test.user." + name, database.user());
    }

    public Service start() {
      return new Service(
          new SpringApplicationBuilder(Base.class)
              .registerShutdownHook(false)
              .properties(properties)
              .run());
    }

    /** The message of the error that stops its start. */
    public String refusal() {
      set("logging.level.org.springframework.boot", "off");
      Throwable failure = catchThrowable(() -> start().close());
      assertThat(failure).isNotNull();
      return NestedExceptionUtils.getMostSpecificCause(failure).getMessage();
    }

    public ChildProcess startProcess() {
      List<String> command =
          new ArrayList<>(
              List.of(
                  NodeProcess.java(),
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+UseSerialGC",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Service.class.getName()));
      properties.forEach((key, value) -> command.add("--" + key + "=" + value));
      return ChildProcess.start(new ProcessBuilder(command));
    }
  }

  @EnableAutoConfiguration
  @Import(Scripts.class)
  static class Base {}

  static final class Planned extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
