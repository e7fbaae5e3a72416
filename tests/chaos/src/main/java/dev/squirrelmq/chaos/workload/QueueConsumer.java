package dev.squirrelmq.chaos.workload;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.ShutdownSignalException;
import dev.squirrelmq.Body;
import dev.squirrelmq.chaos.history.History.Sink;
import dev.squirrelmq.chaos.history.Recorder;
import dev.squirrelmq.chaos.system.Backing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Reads the queue that is named after its subscription. With a caller it reports by receipts;
 * without, it fails a message by rejecting it at the broker.
 */
record QueueConsumer(
    Sink sink, Backing broker, @Nullable Caller caller, Random random, Recorder recorder) {

  private static final int PREFETCH = 500;

  /** Consumes over one connection, until that breaks or the queue goes. */
  void step() throws InterruptedException {
    try {
      Connection connection = broker.connect();
      try {
        consume(connection.createChannel());
      } finally {
        connection.abort(1000);
      }
    } catch (IOException | TimeoutException | ShutdownSignalException brokerOrQueueAway) {
      Thread.sleep(250);
    }
  }

  private void consume(Channel channel) throws IOException, InterruptedException {
    BlockingQueue<Delivery> waiting = new LinkedBlockingQueue<>();
    var cancelled = new AtomicBoolean();
    channel.basicQos(PREFETCH);
    channel.basicConsume(
        sink.name(), false, (tag, delivery) -> waiting.add(delivery), tag -> cancelled.set(true));
    while (channel.isOpen() && !cancelled.get()) {
      Thread.sleep(50);
      List<Delivery> batch = new ArrayList<>();
      waiting.drainTo(batch);
      handle(channel, batch);
    }
  }

  private void handle(Channel channel, List<Delivery> batch)
      throws IOException, InterruptedException {
    List<Attempt> attempts = batch.stream().map(this::attempt).toList();
    attempts.forEach(attempt -> recorder.add(attempt.arrival(0)));
    if (caller != null) {
      Attempt.settle(caller, attempts);
    }
    long lastTaken = 0;
    for (int i = 0; i < batch.size(); i++) {
      long tag = batch.get(i).getEnvelope().getDeliveryTag();
      if (caller != null || attempts.get(i).mood() == Mood.TAKE) {
        lastTaken = tag;
      } else {
        channel.basicReject(tag, false);
      }
    }
    if (lastTaken > 0) {
      channel.basicAck(lastTaken, /* multiple= */ true);
    }
  }

  private Attempt attempt(Delivery delivery) {
    var properties = delivery.getProperties();
    return new Attempt(
        sink,
        String.valueOf(properties.getHeaders().get("squirrel-message-id")),
        Body.of(delivery.getBody(), properties.getContentType()),
        String.valueOf(properties.getHeaders().get("squirrel-receipt")),
        Mood.draw(random));
  }
}
