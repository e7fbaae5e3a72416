package dev.squirrelmq.client.listener;

import dev.squirrelmq.Body;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Limits;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Pulls a subscription's messages and runs a handler on each, until it is closed. It extends leases
 * while the handler runs, sends receipts in batches, and waits out an outage. A running listener
 * keeps the JVM alive.
 */
public final class Listener implements AutoCloseable {
  private final Duration shutdownTimeout;
  private final ReceiptSender receipts;
  private final PrefetchWindow window;
  private final HandlerPool workers;
  private final LeaseRenewer leases;
  private final Puller puller;

  private Listener(Builder settings, Handler handler) {
    String name = settings.subscription;
    shutdownTimeout = settings.shutdownTimeout;
    receipts = new ReceiptSender(name, settings.inlet);
    window = new PrefetchWindow(settings.maxThreads, settings.prefetch, settings.lease, receipts);
    HandlerInvoker invoker =
        new HandlerInvoker(name, handler, settings.manualAck, List.copyOf(settings.doNotRetry));
    workers = new HandlerPool(name, settings.minThreads, settings.maxThreads, window, invoker);
    leases = new LeaseRenewer(name, settings.inlet, settings.lease, window);
    puller =
        new Puller(name, settings.inlet, settings.lease, settings.whenMissing, window, workers);
  }

  /** Starts to describe a listener on a pull subscription. */
  public static Builder builder(Squirrel squirrel, String subscription) {
    return builder(squirrel.inlet(subscription), squirrel.codec(), subscription);
  }

  /** Starts to describe a listener whose deliveries come by another way, such as a broker. */
  public static Builder builder(Inlet inlet, PayloadCodec codec, String subscription) {
    Rules.name("subscription", subscription);
    return new Builder(inlet, codec, subscription);
  }

  /** Reads a payload. An unreadable payload is not retried, because it would fail again. */
  public static Object decode(PayloadCodec codec, Body body, Type type) {
    try {
      return codec.decode(body, type);
    } catch (SquirrelException.Invalid e) {
      throw new DoNotRetryException("unreadable payload: " + e.detail());
    }
  }

  /** Why the last pull failed; empty while the listener is in touch with its subscription. */
  public Optional<Throwable> failure() {
    return puller.failure();
  }

  /** Stops pulling, and releases the messages that no handler has begun. It does not wait. */
  public void stop() {
    window.close();
  }

  /**
   * Stops, and waits for running handlers and their receipts. Handlers that outlast the shutdown
   * timeout are interrupted. A handler that wants to end its own listener calls {@link #stop}.
   */
  @Override
  public void close() {
    stop();
    try {
      puller.awaitEnd();
      if (!window.awaitSettled(shutdownTimeout)) {
        workers.interrupt();
        window.releaseForgotten();
      }
      receipts.flush();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      leases.close();
      receipts.close();
    }
  }

  /** Collects a listener's settings. */
  public static final class Builder {
    private static final Pattern RANGE = Pattern.compile("(?:(\\d{1,9})\\s*-\\s*)?(\\d{1,9})");

    private final Inlet inlet;
    private final PayloadCodec codec;
    private final String subscription;
    private final List<Class<? extends Throwable>> doNotRetry =
        new ArrayList<>(List.of(DoNotRetryException.class));
    private int minThreads = 1;
    private int maxThreads = 1;
    private @Nullable Integer prefetch;
    private Duration lease = Inlet.Request.DEFAULT.lease();
    private boolean manualAck;
    private Duration shutdownTimeout = Duration.ofSeconds(30);
    private Runnable whenMissing = () -> {};

    private Builder(Inlet inlet, PayloadCodec codec, String subscription) {
      this.inlet = inlet;
      this.codec = codec;
      this.subscription = subscription;
    }

    /**
     * Up to {@code max} handlers run at once, and {@code min} threads stay when idle; 1 by default.
     */
    public Builder concurrency(int min, int max) {
      Rules.range("concurrency", max, 1, Limits.CONCURRENCY);
      Rules.range("the least concurrency", min, 0, max);
      minThreads = min;
      maxThreads = max;
      return this;
    }

    /** The same as text: a number such as {@code 4}, or a range such as {@code 1-10}. */
    public Builder concurrency(String range) {
      Matcher parts = RANGE.matcher(range.strip());
      if (!parts.matches()) {
        throw Rules.broken("concurrency", range, "must be a number or a range, such as 4 or 1-10");
      }
      int max = Integer.parseInt(parts.group(2));
      return concurrency(parts.group(1) == null ? max : Integer.parseInt(parts.group(1)), max);
    }

    /**
     * How many deliveries are held beyond those being handled. By default that follows the handler:
     * what it gets through in a quarter of a second, from none to 4000.
     */
    public Builder prefetch(int prefetch) {
      Rules.range("prefetch", prefetch, 0, Limits.CONCURRENCY);
      this.prefetch = prefetch;
      return this;
    }

    /** How long a delivery stays with a listener that has died; 30 seconds by default. */
    public Builder lease(Duration lease) {
      Rules.duration("lease", lease, Limits.SHORTEST_TIME, Limits.LONGEST_LEASE);
      this.lease = lease;
      return this;
    }

    /** Leaves it to the handler to call {@link Acknowledgement#ack}; off by default. */
    public Builder manualAck(boolean manualAck) {
      this.manualAck = manualAck;
      return this;
    }

    /** Adds an exception that, thrown or as a cause, makes a delivery dead at once. */
    public Builder doNotRetry(Class<? extends Throwable> type) {
      doNotRetry.add(type);
      return this;
    }

    /** How long closing waits for handlers; 30 seconds by default. */
    public Builder shutdownTimeout(Duration shutdownTimeout) {
      Rules.duration("shutdownTimeout", shutdownTimeout, Duration.ZERO, Limits.LONGEST_LEASE);
      this.shutdownTimeout = shutdownTimeout;
      return this;
    }

    /** What to do when a pull finds no such subscription, such as declaring it again. */
    public Builder whenMissing(Runnable whenMissing) {
      this.whenMissing = whenMissing;
      return this;
    }

    public Listener start(Handler handler) {
      return new Listener(this, handler);
    }

    /** Starts a listener that reads each body as the given type. */
    public <T> Listener start(Class<T> type, Handler.OfPayload<? super T> handler) {
      if (manualAck) {
        throw new SquirrelException.Invalid("manualAck needs a handler with an Acknowledgement");
      }
      return start(
          (delivery, acknowledgement) ->
              handler.handle(type.cast(decode(codec, delivery.message().body(), type))));
    }
  }
}
