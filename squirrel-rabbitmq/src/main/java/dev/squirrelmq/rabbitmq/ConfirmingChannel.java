package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.squirrelmq.engine.spi.connector.BrokerHeaders;
import java.io.IOException;
import java.util.Iterator;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A channel with pipelined confirms. One thread publishes; the connection's reader settles. */
final class ConfirmingChannel {
  private static final Pattern TOO_LARGE =
      Pattern.compile("message size \\d+ is larger than (?:configured )?max size (\\d{1,9})");

  private final Channel channel;
  private final OutboundFrames outbound;
  private final IntConsumer onSizeLimit;
  private final NavigableMap<Long, Pending> unconfirmed = new ConcurrentSkipListMap<>();

  private record Pending(
      @Nullable Object receipt, long size, CompletableFuture<Confirmation> confirmation) {}

  /**
   * Opens a channel in confirm mode.
   *
   * @param onSizeLimit told the broker's largest body, which shows only when one exceeds it
   */
  ConfirmingChannel(BrokerConnection link, IntConsumer onSizeLimit) throws IOException {
    this.channel = link.newChannel();
    this.outbound = link.outbound();
    this.onSizeLimit = onSizeLimit;
    Confirmation confirmed = new Confirmation.Confirmed();
    Confirmation nacked = new Confirmation.Refused("a queue is full or has failed (nack)");
    channel.addConfirmListener(
        (number, multiple) -> settle(number, multiple, confirmed),
        (number, multiple) -> settle(number, multiple, nacked));
    channel.addReturnListener(
        message -> returned(link.inbound().properties().header(BrokerHeaders.RECEIPT)));
    channel.addShutdownListener(this::closed);
    channel.confirmSelect();
  }

  static Confirmation bodyTooLarge(int limit) {
    return new Confirmation.Refused("the body exceeds its max_message_size of " + limit + " bytes");
  }

  void publish(OutboundMessage message, CompletableFuture<Confirmation> confirmation)
      throws IOException {
    int frameMax = channel.getConnection().getFrameMax();
    byte[] properties = message.properties().bytes();
    // The broker would close the whole connection.
    if (frameMax > 0 && properties.length + AmqpFrame.HEADER_OVERHEAD > frameMax) {
      confirmation.complete(
          new Confirmation.HeadersTooLarge(
              "the headers exceed its frame_max of " + frameMax + " bytes"));
      return;
    }
    Pending pending =
        new Pending(
            message.properties().header(BrokerHeaders.RECEIPT), message.size(), confirmation);
    unconfirmed.put(channel.getNextPublishSeqNo(), pending);
    try {
      outbound.publish(channel, message, properties);
    } catch (ShutdownSignalException signal) {
      closed(signal);
    }
  }

  boolean isOpen() {
    return channel.isOpen();
  }

  /** Closes the channel if it awaits no confirm, and returns whether it did. */
  boolean closeIfIdle() {
    boolean idle = unconfirmed.isEmpty();
    if (idle) {
      BrokerConnection.close(channel);
    }
    return idle;
  }

  private void settle(long number, boolean multiple, Confirmation confirmation) {
    Iterator<Pending> settled =
        unconfirmed.subMap(multiple ? 0 : number, true, number, true).values().iterator();
    while (settled.hasNext()) {
      settled.next().confirmation().complete(confirmation);
      settled.remove();
    }
  }

  /** A return carries no number, and comes before the ack that the broker sends all the same. */
  private void returned(@Nullable Object receipt) {
    for (Pending pending : unconfirmed.values()) {
      if (Objects.deepEquals(pending.receipt(), receipt)) {
        pending.confirmation().complete(new Confirmation.Returned());
      }
    }
  }

  /** A body that is too large closes the channel. The other messages on it are not at fault. */
  private void closed(ShutdownSignalException signal) {
    String reason = CloseReasons.text(signal);
    Confirmation unknown = new Confirmation.Unknown(reason);
    Matcher tooLarge = TOO_LARGE.matcher(reason);
    if (CloseReasons.code(signal) == AMQP.PRECONDITION_FAILED && tooLarge.find()) {
      int limit = Integer.parseInt(tooLarge.group(1));
      onSizeLimit.accept(limit);
      unconfirmed.values().stream()
          .filter(pending -> pending.size() > limit)
          .forEach(pending -> pending.confirmation().complete(bodyTooLarge(limit)));
      settle(Long.MAX_VALUE, true, unknown);
    } else if (CloseReasons.code(signal) == AMQP.NOT_FOUND) {
      settle(Long.MAX_VALUE, true, new Confirmation.NoExchange(reason));
    } else {
      boolean refused = CloseReasons.isRefusal(signal);
      settle(Long.MAX_VALUE, true, refused ? new Confirmation.Refused(reason) : unknown);
    }
  }
}
