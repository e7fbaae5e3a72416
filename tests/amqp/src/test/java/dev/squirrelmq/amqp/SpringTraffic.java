package dev.squirrelmq.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.testbed.Wait;
import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;

/** A stock Spring AMQP producer, and a consumer that notes what each queue gets. */
final class SpringTraffic implements AutoCloseable {
  private final CachingConnectionFactory connections;
  private final RabbitTemplate template;
  private final SimpleMessageListenerContainer container;
  private final Map<String, Collection<String>> received = new ConcurrentHashMap<>();
  private final List<String> exchanges;
  private final List<String> keys;

  SpringTraffic(String uri, Collection<String> queues, List<String> exchanges, List<String> keys) {
    this.exchanges = exchanges;
    this.keys = keys;
    connections = new CachingConnectionFactory(URI.create(uri));
    connections.setPublisherConfirmType(CachingConnectionFactory.ConfirmType.SIMPLE);
    template = new RabbitTemplate(connections);
    queues.forEach(queue -> received.put(queue, new ConcurrentLinkedQueue<>()));
    container = new SimpleMessageListenerContainer(connections);
    container.setQueueNames(queues.toArray(String[]::new));
    container.setMessageListener(this::note);
    container.start();
  }

  /** Sends a message with each key to each exchange. */
  void send(String phase) {
    sendAll(phase, Duration.ZERO);
  }

  /** Keeps sending while something else happens. */
  void sendDuring(String phase, Runnable action) {
    AtomicBoolean over = new AtomicBoolean();
    CompletableFuture<Void> producer =
        CompletableFuture.runAsync(
            () -> {
              for (int round = 0; !over.get(); round++) {
                sendAll(phase + round, Duration.ofMillis(25));
              }
            });
    try {
      action.run();
    } finally {
      over.set(true);
      producer.join();
    }
  }

  /** The body and the routing key of each message that a queue got in a phase, sorted. */
  List<String> received(String queue, String phase) {
    return received.get(queue).stream().filter(it -> it.startsWith(phase)).sorted().toList();
  }

  @Override
  public void close() {
    container.stop();
    connections.destroy();
  }

  private void sendAll(String label, Duration pace) {
    template.invoke(
        operations -> {
          for (String exchange : exchanges) {
            for (String key : keys) {
              operations.convertAndSend(exchange, key, label + " to " + exchange);
              Wait.sleep(pace);
            }
          }
          operations.waitForConfirmsOrDie(Wait.PATIENCE.toMillis());
          return label;
        });
  }

  private void note(Message message) {
    received
        .get(message.getMessageProperties().getConsumerQueue())
        .add(
            new String(message.getBody(), UTF_8)
                + " with "
                + message.getMessageProperties().getReceivedRoutingKey());
  }
}
