package dev.squirrelmq.push;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Durations;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Pusher;
import dev.squirrelmq.engine.spi.connector.Target;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One push subscription. All its state lives on one event loop, so it takes no lock. */
final class PushTarget implements Target {
  private static final Logger log = LoggerFactory.getLogger(PushTarget.class);

  /** How long the rest of a reply may take once its status has decided the outcome. */
  private static final long LINGER_MILLIS = 1000;

  private final Pusher.Endpoint endpoint;
  private final PushUrl url;
  private final EventLoop loop;
  private final Dialer dialer;
  private final PushRequests requests;
  private final ConnectionPools.Pool pool;
  private final AtomicBoolean closed = new AtomicBoolean();

  PushTarget(Pusher.Endpoint endpoint, PushUrl url, ConnectionPools.Pool pool, Dialer dialer) {
    this.endpoint = endpoint;
    this.url = url;
    this.loop = pool.loop();
    this.dialer = dialer;
    this.requests = new PushRequests(endpoint, url);
    this.pool = pool;
  }

  @Override
  public CompletionStage<Outcome> send(Delivery delivery) {
    Push push = new Push(delivery);
    try {
      loop.execute(push::start);
    } catch (RejectedExecutionException e) {
      push.outcome.complete(new Outcome.Unavailable("the node is stopping"));
    }
    return push.outcome;
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    try {
      loop.execute(pool::leave);
    } catch (RejectedExecutionException e) {
      log.debug("The event loop has stopped, and closed its connections", e);
    }
  }

  /** One attempt, from its start to its outcome. */
  private final class Push implements PushConnection.Observer {
    private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    private final Reply reply = new Reply();
    private final Delivery delivery;
    private @Nullable Future<?> deadline;
    private @Nullable Future<?> linger;
    private @Nullable Future<?> dialing;
    private @Nullable PushConnection connection;

    Push(Delivery delivery) {
      this.delivery = delivery;
    }

    void start() {
      deadline = giveUpAfter(endpoint.target().timeout().toMillis());
      PushConnection kept = pool.idle().take();
      if (kept == null) {
        dial();
      } else {
        sendOn(kept);
      }
    }

    @Override
    public void replyBegun() {
      HttpResponse head = reply.head();
      if (head != null && linger == null && !bodyDecides(head)) {
        linger = giveUpAfter(LINGER_MILLIS);
      }
    }

    @Override
    public void replyEnded() {
      pool.idle().keep(requireNonNull(connection));
      connection = null;
      if (!reply.isSilent()) {
        conclude("the reply is not HTTP");
      } else if (dialing == null) {
        // A kept-alive connection, which the receiver was free to close: no fault of its own.
        dial();
      } else {
        conclude("the connection closed without a reply");
      }
    }

    private void dial() {
      var call = dialer.dial(endpoint, url, loop);
      dialing = call;
      call.addListener(
          done -> {
            if (call.isSuccess()) {
              sendOn(call.getNow());
            } else if (!call.isCancelled()) {
              finish(Verdicts.noConnection(call.cause()));
            }
          });
    }

    private void sendOn(PushConnection chosen) {
      connection = chosen;
      chosen.send(requests.of(delivery, chosen.address()), reply, this);
    }

    private boolean bodyDecides(HttpResponse head) {
      return endpoint.target().successWhen() != null && Verdicts.isSuccess(head);
    }

    private Future<?> giveUpAfter(long millis) {
      return loop.schedule(this::giveUp, millis, TimeUnit.MILLISECONDS);
    }

    private void giveUp() {
      String missing = connection == null ? "connection" : "reply";
      if (connection != null) {
        connection.close();
      }
      conclude(
          "timeout: no " + missing + " within " + Durations.format(endpoint.target().timeout()));
    }

    private void conclude(String errorWithoutStatus) {
      HttpResponse head = reply.head();
      finish(
          head == null
              ? Verdicts.noReply(errorWithoutStatus)
              : Verdicts.of(head, reply, endpoint.target()));
    }

    private void finish(Outcome result) {
      cancel(deadline);
      cancel(linger);
      cancel(dialing);
      long wait = reply.head() == null ? pool.silences().take(System.nanoTime()) : 0;
      if (wait == 0) {
        outcome.complete(result);
      } else {
        var unused = loop.schedule(() -> outcome.complete(result), wait, TimeUnit.NANOSECONDS);
      }
    }

    private void cancel(@Nullable Future<?> task) {
      if (task != null) {
        task.cancel(false);
      }
    }
  }
}
