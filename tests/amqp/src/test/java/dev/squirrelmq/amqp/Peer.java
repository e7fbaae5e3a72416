package dev.squirrelmq.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.MetricsCollector;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.AMQConnection;
import com.rabbitmq.client.impl.ConnectionParams;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.FrameHandler;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** A program that speaks plain AMQP, with the official client. */
final class Peer implements AutoCloseable {
  interface Call<T> {
    T on(Channel channel) throws IOException, InterruptedException, TimeoutException;
  }

  private final ConnectionFactory factory =
      new ConnectionFactory() {
        @Override
        protected AMQConnection createConnection(
            ConnectionParams params, FrameHandler socket, MetricsCollector metrics) {
          return super.createConnection(params, watching(socket), metrics);
        }
      };
  private volatile byte[] lastContentHeader;
  private volatile Connection connection;
  private Channel channel;

  Peer(String uri) {
    try {
      factory.setUri(uri);
      factory.setAutomaticRecoveryEnabled(false);
      connection = factory.newConnection();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (URISyntaxException | GeneralSecurityException | TimeoutException e) {
      throw new IllegalStateException(e);
    }
  }

  static AMQP.BasicProperties.Builder properties() {
    return new AMQP.BasicProperties.Builder();
  }

  static AMQP.BasicProperties headers(Map<String, Object> headers) {
    return properties().headers(headers).build();
  }

  static String text(GetResponse message) {
    return new String(message.getBody(), UTF_8);
  }

  static String header(GetResponse message, String name) {
    return headerTexts(message).get(name);
  }

  static Map<String, String> headerTexts(GetResponse message) {
    Map<String, String> texts = new HashMap<>();
    message.getProps().getHeaders().forEach((name, value) -> texts.put(name, value.toString()));
    return texts;
  }

  /** Squirrel's id of a message. */
  static String id(GetResponse message) {
    return message.getProps().getHeaders().get("squirrel-message-id").toString();
  }

  synchronized <T> T call(Call<T> call) {
    try {
      if (!connection.isOpen()) {
        connection = factory.newConnection();
      }
      if (channel == null || !channel.isOpen()) {
        channel = connection.createChannel();
        channel.confirmSelect();
      }
      return call.on(channel);
    } catch (IOException e) {
      throw new UncheckedIOException(String.valueOf(e.getCause()), e);
    } catch (InterruptedException | TimeoutException e) {
      throw new IllegalStateException(e);
    }
  }

  void send(String exchange, String routingKey, String body) {
    send(exchange, routingKey, properties().build(), body.getBytes(UTF_8));
  }

  /** Returns once the broker has confirmed it. */
  void send(String exchange, String routingKey, AMQP.BasicProperties properties, byte[] body) {
    boolean confirmed =
        call(
            on -> {
              on.basicPublish(exchange, routingKey, properties, body);
              return on.waitForConfirms(Wait.PATIENCE.toMillis());
            });
    assertThat(confirmed).isTrue();
  }

  /** Waits for a message, and for the queue if need be, and leaves it unacknowledged. */
  GetResponse peek(String queue) {
    return Wait.until(() -> poll(queue), Objects::nonNull);
  }

  GetResponse take(String queue) {
    GetResponse message = peek(queue);
    return call(
        on -> {
          on.basicAck(message.getEnvelope().getDeliveryTag(), false);
          return message;
        });
  }

  GetResponse reject(String queue, boolean requeue) {
    GetResponse message = peek(queue);
    return call(
        on -> {
          on.basicReject(message.getEnvelope().getDeliveryTag(), requeue);
          return message;
        });
  }

  /** Consumes a queue into a list that keeps growing. */
  List<String> collect(String queue, Function<Delivery, String> what) {
    List<String> collected = new CopyOnWriteArrayList<>();
    call(
        on ->
            on.basicConsume(
                queue, true, (tag, message) -> collected.add(what.apply(message)), tag -> {}));
    return collected;
  }

  int depth(String queue) {
    return call(on -> on.queueDeclarePassive(queue)).getMessageCount();
  }

  void declareQueue(String queue, Map<String, Object> arguments) {
    call(on -> on.queueDeclare(queue, true, false, false, arguments));
  }

  void deleteQueue(String queue) {
    call(on -> on.queueDelete(queue));
  }

  void declareExchange(String exchange, String type) {
    call(on -> on.exchangeDeclare(exchange, type, true));
  }

  /** The properties of the message that came last, as they were on the wire. */
  byte[] lastContentHeader() {
    return lastContentHeader;
  }

  boolean isOpen() {
    return connection.isOpen();
  }

  @Override
  public void close() {
    connection.abort();
  }

  private FrameHandler watching(FrameHandler socket) {
    InvocationHandler watcher =
        (proxy, method, arguments) -> {
          try {
            Object result = method.invoke(socket, arguments);
            if (result instanceof Frame frame && frame.getType() == AMQP.FRAME_HEADER) {
              lastContentHeader = frame.getPayload();
            }
            return result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (FrameHandler)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {FrameHandler.class}, watcher);
  }

  /** The broker closes the channel for a missing queue, and the connection for a half-made one. */
  private GetResponse poll(String queue) {
    try {
      return call(on -> on.basicGet(queue, false));
    } catch (UncheckedIOException | ShutdownSignalException notYet) {
      return null;
    }
  }
}
