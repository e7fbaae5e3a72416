package dev.squirrelmq.examples.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Futures;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.connector.Outbound;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.XAddParams;

/** A queue is a stream with a consumer group. There are no exchanges, sources or credentials. */
final class RedisBroker implements Connector {
  private static final Logger log = LoggerFactory.getLogger(RedisBroker.class);
  private static final String GROUP = "consumers";
  private static final int SENDERS = 4;
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long STOP_MILLIS = 5_000;

  private final RedisClient redis;
  private final Streams streams;
  private final ConnectorHost host;
  private final ExecutorService senders = Executors.newFixedThreadPool(SENDERS);
  private final Thread reader = new Thread(this::readUntilStopped, "squirrel-redis");
  private final AtomicBoolean started = new AtomicBoolean();
  private volatile List<AppLayout> apps = List.of();
  private volatile boolean connected;
  private volatile boolean stopped;

  RedisBroker(RedisClient redis, Streams streams, ConnectorHost host) {
    this.redis = redis;
    this.streams = streams;
    this.host = host;
  }

  @Override
  public Set<String> targetTypes() {
    return Set.of("amqp");
  }

  @Override
  public void arrange(List<AppLayout> layouts) {
    apps = layouts;
    if (!started.getAndSet(true)) {
      reader.start();
    }
  }

  @Override
  public void check(String app, TargetSettings target) {
    if (((TargetSettings.Amqp) target).exchange() != null) {
      throw new SquirrelException.Invalid("Redis has no exchanges: give target.queue");
    }
  }

  @Override
  public void awaitArranged(String app) {
    try {
      apps.stream().filter(layout -> layout.app().equals(app)).forEach(this::declareQueues);
    } catch (JedisException | SquirrelException e) {
      log.debug("The reader will declare the queues later", e);
    }
  }

  @Override
  public Target open(Endpoint endpoint) {
    String queue = requireNonNull(endpoint.target(TargetSettings.Amqp.class).queue());
    String stream = streams.queue(endpoint.app(), queue);
    return deliveries -> deliveries.stream().map(outbound -> send(stream, outbound)).toList();
  }

  @Override
  public boolean connected() {
    return connected;
  }

  @Override
  public void stopIntake() {
    stopped = true;
    try {
      reader.join(STOP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    stopIntake();
    senders.shutdown();
    redis.close();
  }

  private CompletionStage<Outcome> send(String stream, Outbound outbound) {
    return CompletableFuture.supplyAsync(() -> add(stream, outbound.delivery()), senders);
  }

  /** Never makes the stream, so that a deleted one is noticed and what it held is resent. */
  private Outcome add(String stream, Delivery delivery) {
    try {
      XAddParams existingOnly = new XAddParams().noMkStream();
      return redis.xadd(stream.getBytes(UTF_8), existingOnly, Fields.of(delivery).toEntry()) == null
          ? new Outcome.Unavailable("the stream " + stream + " is being made")
          : new Outcome.HandedOff();
    } catch (JedisException e) {
      return new Outcome.Unavailable("waiting for Redis: " + e.getMessage());
    }
  }

  private void readUntilStopped() {
    Intake intake = new Intake(redis, streams, host);
    while (!stopped) {
      boolean goOn = false;
      try {
        apps.forEach(this::declareQueues);
        goOn = intake.take(apps.stream().map(AppLayout::app).toList());
        connected = true;
      } catch (RuntimeException e) {
        if (connected) {
          log.warn("Waiting for Redis: {}", e.getMessage());
        }
        connected = false;
      }
      if (!goOn) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
  }

  private synchronized void declareQueues(AppLayout layout) {
    Map<String, List<String>> subscriptionsByStream = new HashMap<>();
    layout
        .targets(TargetSettings.Amqp.class)
        .forEach(
            (subscription, target) ->
                subscriptionsByStream
                    .computeIfAbsent(
                        streams.queue(layout.app(), requireNonNull(target.queue())),
                        stream -> new ArrayList<>())
                    .add(subscription));
    subscriptionsByStream.forEach(
        (stream, subscriptions) -> {
          if (!redis.exists(stream)) {
            subscriptions.forEach(
                name -> Futures.await(host.resend(layout.app(), name, Duration.ZERO)));
            redis.xgroupCreate(stream, GROUP, new StreamEntryID(), true);
          }
        });
  }
}
