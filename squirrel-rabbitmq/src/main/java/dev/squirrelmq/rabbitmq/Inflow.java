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
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Consumes one queue, with many jobs open at once. They start in the queue's order; only those with
 * the same order key wait for each other, so that one that must be repeated is never overtaken. It
 * has a connection to itself, since its reader waits when the budget is spent.
 */
final class Inflow extends DefaultConsumer {
  private static final Logger log = LoggerFactory.getLogger(Inflow.class);
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

  private final Link link;
  private final Function<Arrival, Job> reader;
  private final ByteBudget budget;
  private final Executor errands;
  private final Runnable onLoss;
  private final Acknowledgements acknowledgements;
  private final Map<String, CompletableFuture<Boolean>> lastByOrderKey = new ConcurrentHashMap<>();

  /** The open jobs, plus one for as long as more may come. */
  private final AtomicInteger unfinished = new AtomicInteger(1);

  private final AtomicBoolean taking = new AtomicBoolean(true);
  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  Inflow(
      Link link,
      Function<Arrival, Job> reader,
      ByteBudget budget,
      Executor errands,
      Runnable onLoss)
      throws IOException {
    super(link.newChannel());
    this.link = link;
    this.reader = reader;
    this.budget = budget;
    this.errands = errands;
    this.onLoss = onLoss;
    this.acknowledgements = new Acknowledgements(getChannel(), errands);
  }

  void start(String queue, int prefetch) throws IOException {
    getChannel().basicQos(prefetch);
    getChannel().basicConsume(queue, false, this);
  }

  boolean isTaking() {
    return taking.get() && getChannel().isOpen();
  }

  boolean isIdle() {
    return acknowledgements.noneOpen();
  }

  /**
   * Takes no more, and disconnects once the open jobs are done. It does not cancel the consumer,
   * since another node would then begin with later messages while these are open.
   */
  CompletableFuture<Void> finish() {
    if (taking.getAndSet(false)) {
      leave();
    }
    return closed;
  }

  @Override
  public void handleDelivery(
      String consumer, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
    long tag = envelope.getDeliveryTag();
    acknowledgements.expect(tag);
    Spool spool = link.wire().takeSpool();
    Job job =
        reader.apply(
            Arrival.of(envelope.getExchange(), envelope.getRoutingKey(), properties, body, spool));
    if (!admit(job)) {
      Spool.discard(spool);
      return;
    }
    var unused =
        inTurn(job)
            .thenAccept(
                done -> {
                  Spool.discard(spool);
                  ended(tag, job, done);
                });
  }

  /** The queue was deleted, or from RabbitMQ 4.3 on the consumer has timed out. */
  @Override
  public void handleCancel(String consumer) {
    lost();
  }

  @Override
  public void handleShutdownSignal(String consumer, ShutdownSignalException signal) {
    lost();
  }

  /** Waits for room in the budget. It is false if no more is taken by then. */
  private boolean admit(Job job) {
    if (!budget.take(job.bytes(), this::isTaking)) {
      return false;
    }
    if (unfinished.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
      budget.giveBack(job.bytes());
      return false;
    }
    return true;
  }

  private void lost() {
    if (taking.getAndSet(false)) {
      leave();
      onLoss.run();
    }
  }

  /** Completes with whether the job was done; if not, the broker will deliver it again. */
  private CompletableFuture<Boolean> inTurn(Job job) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    String key = job.orderKey();
    CompletableFuture<Boolean> before = key == null ? null : lastByOrderKey.put(key, done);
    if (before == null) {
      attempt(job, done);
    } else {
      // Asynchronously, or a long chain of jobs that end at once would overflow the stack.
      var unused = before.thenRunAsync(() -> repeat(job, done), errands);
    }
    return key == null
        ? done
        : done.whenComplete((result, none) -> lastByOrderKey.remove(key, done));
  }

  private void repeat(Job job, CompletableFuture<Boolean> done) {
    if (getChannel().isOpen()) {
      attempt(job, done);
    } else {
      done.complete(false);
    }
  }

  private void attempt(Job job, CompletableFuture<Boolean> done) {
    var unused =
        Futures.of(job.attempt())
            .whenComplete(
                (none, failure) -> {
                  if (failure == null) {
                    done.complete(true);
                  } else {
                    long pause = pause(Futures.cause(failure)).toMillis();
                    CompletableFuture.delayedExecutor(pause, TimeUnit.MILLISECONDS, errands)
                        .execute(() -> repeat(job, done));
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

  private void ended(long tag, Job job, boolean done) {
    if (done) {
      acknowledgements.finish(tag);
    }
    budget.giveBack(job.bytes());
    leave();
  }

  private void leave() {
    if (unfinished.decrementAndGet() == 0) {
      errands.execute(
          () -> {
            acknowledgements.flush();
            Link.close(getChannel());
            link.close();
            closed.complete(null);
          });
    }
  }
}
