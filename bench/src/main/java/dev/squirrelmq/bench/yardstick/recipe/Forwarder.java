package dev.squirrelmq.bench.yardstick.recipe;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import java.io.IOException;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.MediaType;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** Takes a message from the queue, calls the receiver, logs the outcome, and acknowledges. */
@RestController
class Forwarder {
  private static final String LISTENER = "forwarder";

  private final JdbcTemplate jdbc;
  private final RestClient receiver;
  private final RabbitListenerEndpointRegistry listeners;

  Forwarder(
      JdbcTemplate jdbc,
      RabbitListenerEndpointRegistry listeners,
      @Value("${recipe.receiver}") String url) {
    this.jdbc = jdbc;
    this.listeners = listeners;
    this.receiver =
        RestClient.builder()
            .requestFactory(new SimpleClientHttpRequestFactory())
            .baseUrl(url)
            .build();
  }

  @RabbitListener(id = LISTENER, queues = Recipe.QUEUE)
  void forward(Message message, Channel channel) throws IOException {
    var properties = message.getMessageProperties();
    var reply =
        receiver
            .post()
            .contentType(MediaType.APPLICATION_JSON)
            .contentLength(message.getBody().length)
            .body(message.getBody())
            .retrieve()
            .toBodilessEntity();
    jdbc.update(
        "insert into receive_log values (?, ?, now())",
        Long.parseLong(requireNonNull(properties.getMessageId())),
        reply.getStatusCode().value());
    channel.basicAck(properties.getDeliveryTag(), false);
  }

  /** Changes to the tuned settings in place, so that one warm-up serves both measurements. */
  @PostMapping("/tune")
  void tune() {
    var container =
        (SimpleMessageListenerContainer) requireNonNull(listeners.getListenerContainer(LISTENER));
    container.stop();
    container.setPrefetchCount(250);
    container.setConcurrency("16-16");
    container.start();
  }
}
