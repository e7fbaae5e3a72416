package dev.squirrelmq.bench.load;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** Floods an exchange with persistent messages, with a bounded number unconfirmed. */
public final class AmqpPublisher extends ThreadedFlood {
  private static final String BODY = Stamp.blank(Stamp.KILOBYTE);
  private static final AMQP.BasicProperties PERSISTENT_JSON =
      new AMQP.BasicProperties.Builder().deliveryMode(2).contentType("application/json").build();

  private final Channel channel;
  private final NavigableMap<Long, Sent> unconfirmed = new ConcurrentSkipListMap<>();
  private final String exchange;
  private final String key;

  private record Sent(int sequence, long at) {}

  private AmqpPublisher(Channel channel, String exchange, String key, int window, Ledger ledger) {
    super(ledger, window);
    this.channel = channel;
    this.exchange = exchange;
    this.key = key;
  }

  public static Flood flood(Channel channel, String exchange, String key, int window, Ledger ledger)
      throws IOException {
    var publisher = new AmqpPublisher(channel, exchange, key, window, ledger);
    channel.confirmSelect();
    channel.addConfirmListener(
        publisher::confirmed,
        (tag, multiple) -> ledger.fail(new IOException("the broker refused a message")));
    publisher.resume();
    return publisher;
  }

  @Override
  void send(int sequence, long at) throws IOException {
    unconfirmed.put(channel.getNextPublishSeqNo(), new Sent(sequence, at));
    channel.basicPublish(exchange, key, PERSISTENT_JSON, Stamp.on(BODY, sequence, at));
  }

  private void confirmed(long tag, boolean multiple) {
    var confirmed = unconfirmed.subMap(multiple ? 0 : tag, true, tag, true);
    for (Sent sent : confirmed.values()) {
      confirmed(sent.sequence(), sent.at());
    }
    confirmed.clear();
  }
}
