package dev.squirrelmq.bench.load;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Floods an exchange with persistent messages, with a bounded number unconfirmed. */
public final class AmqpPublisher implements Flood {
  private static final String BODY = Stamp.blank(Stamp.KILOBYTE);
  private static final AMQP.BasicProperties PERSISTENT_JSON =
      new AMQP.BasicProperties.Builder().deliveryMode(2).contentType("application/json").build();

  private final Channel channel;
  private final Ledger ledger;
  private final int window;
  private final Semaphore room;
  private final NavigableMap<Long, Sent> unconfirmed = new ConcurrentSkipListMap<>();
  private final String exchange;
  private final String key;
  private @Nullable Thread thread;
  private volatile boolean stopped;

  private record Sent(int sequence, long at) {}

  private AmqpPublisher(Channel channel, String exchange, String key, int window, Ledger ledger) {
    this.channel = channel;
    this.ledger = ledger;
    this.window = window;
    this.room = new Semaphore(window);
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
  public void finish() throws InterruptedException {
    pause();
  }

  @Override
  public void pause() throws InterruptedException {
    stopped = true;
    requireNonNull(thread).join();
    ledger.awaitAnswers();
    ledger.settle();
  }

  @Override
  public void resume() {
    stopped = false;
    thread = new Thread(this::run, "amqp-publisher");
    thread.setDaemon(true);
    thread.start();
  }

  private void run() {
    try {
      while (!stopped && channel.isOpen()) {
        if (ledger.owed() >= LEAD + window) {
          Thread.sleep(1);
        } else if (room.tryAcquire(100, TimeUnit.MILLISECONDS)) {
          var sent = new Sent(ledger.issue(1), System.nanoTime());
          unconfirmed.put(channel.getNextPublishSeqNo(), sent);
          channel.basicPublish(
              exchange, key, PERSISTENT_JSON, Stamp.on(BODY, sent.sequence(), sent.at()));
        }
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      ledger.fail(e);
    }
  }

  private void confirmed(long tag, boolean multiple) {
    var confirmed = unconfirmed.subMap(multiple ? 0 : tag, true, tag, true);
    for (Sent sent : confirmed.values()) {
      ledger.accept(sent.sequence(), 1, sent.at());
      room.release();
    }
    confirmed.clear();
  }
}
