package dev.squirrelmq.rabbitmq;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.ShutdownSignalException;
import dev.squirrelmq.Futures;
import dev.squirrelmq.SquirrelException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Consumes a queue on one channel, with many jobs open at once. They start in the queue's order;
 * only those with the same order key wait for each other, so that one that must be repeated is
 * never overtaken.
 *
 * <p>When the budget is spent, the socket's reader waits, and TCP holds the broker back. But the
 * broker drops a connection that it cannot write to for 30 seconds. So after a few seconds the
 * consumer stops: it reads on, and skips every message. The broker delivers those again, in order,
 * once the channel is closed.
 */
final class ChannelConsumer extends DefaultConsumer {
  private static final Logger log = LoggerFactory.getLogger(ChannelConsumer.class);
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

  // Short waits add up, since the broker can write again only after much of the sockets' buffers is
  // read. So the reader may wait this long in all while it reads this many bytes.
  private static final Duration READER_PATIENCE = Duration.ofSeconds(5);
  private static final long SOCKET_BUFFER_BYTES = 8 * 1024 * 1024;

  /** Well below the broker's consumer_timeout, which is 30 minutes by default. */
  private static final Duration LONGEST_HOLD = Duration.ofMinutes(10);

  private final InboundFrames inbound;
  private final Function<InboundMessage, InboundJob> reader;
  private final ByteBudget budget;
  private final Executor background;
  private final Consumer<String> onLoss;
  private final Acknowledgements acknowledgements;
  private final Map<String, CompletableFuture<Boolean>> lastByOrderKey = new ConcurrentHashMap<>();
  private final Map<Long, CompletableFuture<Boolean>> openByTag = new ConcurrentHashMap<>();

  /** The open jobs, plus one for as long as more may come. */
  private final AtomicInteger unfinished = new AtomicInteger(1);

  private final AtomicBoolean admitting = new AtomicBoolean(true);
  private final CompletableFuture<Long> drained = new CompletableFuture<>();
  private volatile long firstSkippedBytes;
  private volatile boolean givingUp;
  private volatile boolean closing;

  // For the reading thread alone.
  private long bytesRead;
  private long nanosWaited;

  ChannelConsumer(
      BrokerConnection link,
      Function<InboundMessage, InboundJob> reader,
      ByteBudget budget,
      Executor background,
      Consumer<String> onLoss)
      throws IOException {
    super(link.newChannel());
    this.inbound = link.inbound();
    this.reader = reader;
    this.budget = budget;
    this.background = background;
    this.onLoss = onLoss;
    this.acknowledgements = new Acknowledgements(getChannel(), background);
  }

  void start(String queue, int prefetch) throws IOException {
    getChannel().basicQos(prefetch);
    getChannel().basicConsume(queue, false, this);
  }

  boolean isIdle() {
    return acknowledgements.noneOpen();
  }

  /**
   * Stops taking messages. It does not cancel the consumer, since another node would then begin
   * with later messages while these are open.
   */
  void stop() {
    if (admitting.getAndSet(false)) {
      leave();
    }
  }

  /**
   * Completes once it has stopped and no job is open, with the bytes of the message that found no
   * room, or 0.
   */
  CompletableFuture<Long> drained() {
    return drained;
  }

  /** The broker requeues what is not acknowledged. */
  void close() {
    closing = true;
    acknowledgements.flush();
    BrokerConnection.close(getChannel());
  }

  @Override
  public void handleDelivery(
      String consumer, Envelope envelope, AMQP.BasicProperties none, byte[] body) {
    long tag = envelope.getDeliveryTag();
    acknowledgements.expect(tag);
    Spool spool = inbound.takeSpool();
    InboundJob job =
        reader.apply(
            InboundMessage.of(
                envelope.getExchange(),
                envelope.getRoutingKey(),
                inbound.properties(),
                body,
                spool));
    if (!admit(job)) {
      Spool.discard(spool);
      return;
    }
    var unused =
        inTurn(tag, job)
            .thenAccept(
                done -> {
                  Spool.discard(spool);
                  ended(tag, job, done);
                });
  }

  @Override
  public void handleCancel(String consumer) {
    onLoss.accept("the broker cancelled the consumer, because of a time-out or a deleted queue");
  }

  @Override
  public void handleShutdownSignal(String consumer, ShutdownSignalException signal) {
    if (!closing) {
      onLoss.accept(CloseReasons.text(signal));
    }
  }

  /** Waits for room in the budget. Returns false if the consumer has stopped meanwhile. */
  private boolean admit(InboundJob job) {
    if (!admitting.get()) {
      return false;
    }
    long began = System.nanoTime();
    long patience = READER_PATIENCE.toNanos() - nanosWaited;
    if (!budget.take(job.bytes(), () -> admitting.get() && System.nanoTime() - began < patience)) {
      firstSkippedBytes = job.bytes();
      stop();
      return false;
    }
    nanosWaited += System.nanoTime() - began;
    bytesRead += job.bytes();
    if (bytesRead >= SOCKET_BUFFER_BYTES) {
      bytesRead = 0;
      nanosWaited = 0;
    }
    if (unfinished.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
      budget.giveBack(job.bytes());
      return false;
    }
    return true;
  }

  /** Completes with whether the job was done; if not, the broker will deliver it again. */
  private CompletableFuture<Boolean> inTurn(long tag, InboundJob job) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    long takenAt = System.nanoTime();
    String key = job.orderKey();
    CompletableFuture<?> before = key == null ? null : lastByOrderKey.put(key, done);
    if (job.barrier()) {
      before = CompletableFuture.allOf(openByTag.values().toArray(CompletableFuture<?>[]::new));
    }
    openByTag.put(tag, done);
    if (before == null) {
      attempt(job, takenAt, done);
    } else {
      // Asynchronously, or a long chain of jobs that end at once would overflow the stack.
      var unused = before.thenRunAsync(() -> attempt(job, takenAt, done), background);
    }
    return done.whenComplete(
        (result, none) -> {
          openByTag.remove(tag);
          if (key != null) {
            lastByOrderKey.remove(key, done);
          }
        });
  }

  private void attempt(InboundJob job, long takenAt, CompletableFuture<Boolean> done) {
    if (System.nanoTime() - takenAt > LONGEST_HOLD.toNanos()) {
      givingUp = true;
      stop();
    }
    if (givingUp || !getChannel().isOpen()) {
      done.complete(false);
      return;
    }
    var unused =
        Futures.of(job.attempt())
            .whenComplete(
                (none, failure) -> {
                  if (failure == null) {
                    done.complete(true);
                  } else {
                    long pause = pause(Futures.cause(failure)).toMillis();
                    CompletableFuture.delayedExecutor(pause, TimeUnit.MILLISECONDS, background)
                        .execute(() -> attempt(job, takenAt, done));
                  }
                });
  }

  private static Duration pause(Throwable failure) {
    if (failure instanceof SquirrelException refusal) {
      return requireNonNullElse(refusal.retryAfter(), RETRY_PAUSE);
    }
    log.warn("Cannot take a message from RabbitMQ, and will try again", failure);
    return RETRY_PAUSE;
  }

  private void ended(long tag, InboundJob job, boolean done) {
    if (done) {
      acknowledgements.finish(tag);
    }
    budget.giveBack(job.bytes());
    leave();
  }

  private void leave() {
    if (unfinished.decrementAndGet() == 0) {
      drained.complete(firstSkippedBytes);
    }
  }
}
