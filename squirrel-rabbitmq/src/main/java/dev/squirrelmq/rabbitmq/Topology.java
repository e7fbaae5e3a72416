package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Declarations in one virtual host. The broker refuses a declaration by closing the channel, so
 * this class opens a new channel when needed.
 */
final class Topology {
  /** A binding of a queue. */
  record Binding(String exchange, String key) {}

  /** What a queue has. Messages that a consumer has prefetched do not count as ready. */
  record Load(int ready, int consumers) {
    static final Load NONE = new Load(0, 0);
  }

  private interface Call<T> {
    T on(Channel channel) throws IOException;
  }

  private static final Pattern DIFFERENCE =
      Pattern.compile(
          "inequivalent arg '(type|durable|auto_delete|internal)'.* current is '([^']+)'$");

  private final BrokerConnection link;
  private @Nullable Channel channel;

  Topology(BrokerConnection link) {
    this.link = link;
  }

  BrokerConnection link() {
    return link;
  }

  boolean hasExchange(String exchange) throws IOException {
    return unlessMissing(on -> on.exchangeDeclarePassive(exchange)).isPresent();
  }

  void ensureExchange(String exchange, BuiltinExchangeType type) throws IOException {
    if (!hasExchange(exchange)) {
      call(on -> on.exchangeDeclare(exchange, type, true));
    }
  }

  /**
   * Whether an exchange has the argument {@code alternate-exchange}. AMQP shows no arguments, but
   * the broker refuses a second declaration and names the first difference. It is false if the
   * broker does not let Squirrel declare the exchange.
   */
  boolean hasAlternateExchange(String exchange) throws IOException {
    Map<String, String> guess = new HashMap<>(Map.of("type", "topic", "durable", "true"));
    while (hasExchange(exchange)) {
      try {
        call(
            on ->
                on.exchangeDeclare(
                    exchange,
                    guess.get("type"),
                    "true".equals(guess.get("durable")),
                    "true".equals(guess.get("auto_delete")),
                    "true".equals(guess.get("internal")),
                    null));
        return false;
      } catch (IOException e) {
        if (!CloseReasons.isRefusal(e)) {
          throw e;
        }
        Matcher difference = DIFFERENCE.matcher(CloseReasons.text(e));
        if (!difference.find()
            || difference.group(2).equals(guess.put(difference.group(1), difference.group(2)))) {
          return CloseReasons.text(e).contains("inequivalent arg 'alternate-exchange'");
        }
      }
    }
    return false;
  }

  /** Whether an existing queue is durable and has these arguments. */
  boolean hasArguments(String queue, Map<String, Object> arguments) throws IOException {
    try {
      call(on -> on.queueDeclare(queue, true, false, false, arguments));
      return true;
    } catch (IOException e) {
      if (!CloseReasons.isRefusal(e)) {
        throw e;
      }
      return false;
    }
  }

  boolean hasQueue(String queue) throws IOException {
    try {
      return unlessMissing(on -> on.queueDeclarePassive(queue)).isPresent();
    } catch (IOException e) {
      // It is there, and exclusive to its consumer's connection.
      if (CloseReasons.code(e) == AMQP.RESOURCE_LOCKED) {
        return true;
      }
      throw e;
    }
  }

  /** A missing queue counts as having no messages and no consumers. */
  Load load(String queue) throws IOException {
    return unlessMissing(on -> on.queueDeclarePassive(queue))
        .map(found -> new Load(found.getMessageCount(), found.getConsumerCount()))
        .orElse(Load.NONE);
  }

  /** Leaves an existing queue as it is: declaring it with other arguments would be refused. */
  void ensureQueue(String queue, Map<String, Object> arguments) throws IOException {
    if (!hasQueue(queue)) {
      call(on -> on.queueDeclare(queue, true, false, false, arguments));
    }
  }

  /** Gives a queue an exchange of its own, which the broker deletes with the queue. */
  void ensureExchangeOf(String queue) throws IOException {
    String exchange = BrokerNames.exchangeOf(queue);
    // This fails for an exclusive queue, whose exchange would never be bound and so never deleted.
    call(on -> on.queueDeclarePassive(queue));
    call(on -> on.exchangeDeclare(exchange, BuiltinExchangeType.FANOUT, true, true, null));
    bind(queue, new Binding(exchange, ""));
  }

  void deleteQueue(String queue) throws IOException {
    call(on -> on.queueDelete(queue));
  }

  void bind(String queue, Binding binding) throws IOException {
    call(on -> on.queueBind(queue, binding.exchange(), binding.key()));
  }

  void unbind(String queue, Binding binding) throws IOException {
    var unused = unlessMissing(on -> on.queueUnbind(queue, binding.exchange(), binding.key()));
  }

  private <T> Optional<T> unlessMissing(Call<T> call) throws IOException {
    try {
      return Optional.of(call(call));
    } catch (IOException e) {
      if (CloseReasons.code(e) == AMQP.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private synchronized <T> T call(Call<T> call) throws IOException {
    if (channel == null || !channel.isOpen()) {
      channel = link.newChannel();
    }
    return call.on(channel);
  }
}
