package dev.squirrelmq.cli.adopt;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Limits;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Source;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.Trace;
import dev.squirrelmq.rabbitmq.AdoptedNames;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Squirrel app and the virtual host that it serves, as they were when the command began. */
public final class AdoptingApp {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration PAUSE = Duration.ofMillis(100);

  private static final String MARKER_PREFIX = "adopt-";

  /** A marker that an interrupted run leaves behind must never reach a consumer. */
  private static final Duration MARKER_DELAY = Duration.ofDays(3650);

  private final Squirrel squirrel;
  private final ManagedHost host;
  private final Definitions definitions;
  private final List<Subscription> subscriptions;
  private final List<Source> sources;

  public AdoptingApp(Squirrel squirrel, ManagedHost host) {
    this.squirrel = squirrel;
    this.host = host;
    this.definitions = host.read();
    this.subscriptions = Page.all(squirrel.subscriptions()::list);
    this.sources = Page.all(squirrel.sources()::list);
    String app = squirrel.identity().app();
    boolean fits =
        app.equals("default")
            ? !host.name().startsWith("squirrel.")
            : host.name().equals("squirrel." + app);
    if (!fits || definitions.exchange(AdoptedNames.RETURNS_EXCHANGE) == null) {
      throw conflict(
          "the app %s does not serve the virtual host %s: the app default serves the one in squirrel.rabbitmq.url, and any other serves squirrel.APP"
              .formatted(app, Rules.quote(host.name())));
    }
  }

  static SquirrelException conflict(String detail) {
    return new SquirrelException.Conflict("conflict", detail);
  }

  static void await(String what, BooleanSupplier condition) {
    long began = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - began > PATIENCE.toNanos()) {
        throw new SquirrelException.Unavailable(
            "timeout", "waited a minute for " + what + "; run the command again to go on", null);
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  Squirrel squirrel() {
    return squirrel;
  }

  ManagedHost host() {
    return host;
  }

  Definitions definitions() {
    return definitions;
  }

  List<Subscription> subscriptions() {
    return subscriptions;
  }

  List<Source> sources() {
    return sources;
  }

  QueueSurvey survey(String queue) {
    if (AdoptedNames.isSquirrels(queue)) {
      throw Rules.broken("--queue", queue, "is one of Squirrel's own queues");
    }
    return new QueueSurvey(definitions, definitions.queue(queue));
  }

  /** An exchange's source. One that only has its name is refused, so that it is not changed. */
  Optional<Source> source(String exchange) {
    String name = AdoptedNames.source(exchange);
    Optional<Source> found = sources.stream().filter(it -> it.name().equals(name)).findAny();
    if (found.isPresent()
        && !(found.get().settings() instanceof Source.Amqp amqp
            && amqp.exchange().equals(exchange)
            && name.equals(amqp.topic())
            && exchange.equals(amqp.headers().get(AdoptedNames.HEADER)))) {
      throw conflict("the source " + name + " exists, and is not as adopt makes it");
    }
    return found;
  }

  /**
   * Waits until a source is bound with these keys, and the node has stored all that the source's
   * queue holds now. The broker's counts lag by seconds and are never zero under load. So a marker
   * goes through the queue, and is cancelled when it shows up as a scheduled message.
   */
  void awaitSource(String exchange, Collection<String> keys) {
    String source = AdoptedNames.source(exchange);
    Pattern queues = Pattern.compile("squirrel\\.[0-9a-f]{8}\\.source\\." + Pattern.quote(source));
    String marker = MARKER_PREFIX + UUID.randomUUID();
    Map<String, Object> headers =
        Map.of(
            "squirrel-idempotency-key",
            marker,
            "squirrel-barrier",
            true,
            "x-delay",
            MARKER_DELAY.toMillis());
    Set<String> marked = new HashSet<>();
    await(
        "the source %s to read from the virtual host %s"
            .formatted(source, Rules.quote(host.name())),
        () -> {
          host.keysByQueue(exchange)
              .forEach(
                  (queue, bound) -> {
                    if (queues.matcher(queue).matches()
                        && bound.containsAll(keys)
                        && marked.add(queue)) {
                      host.enqueue(queue, headers);
                    }
                  });
          return cancel(new MessageRef(MessageRef.KEY_PREFIX + marker, "amqp:" + source));
        });
  }

  /** A scheduled message that an adopted subscription may be waiting for; null if there is none. */
  @Nullable Trace delayedMessageFor(Subscription subscription) {
    String exchange = requireNonNull(QueueRoute.exchangeOf(subscription));
    for (String topic : subscription.settings().topics()) {
      String cursor = null;
      do {
        Page<Trace> page =
            squirrel
                .messages()
                .listByDueTime(MessageQuery.ALL.withTopic(topic), new Paging(Limits.PAGE, cursor));
        for (Trace message : page.items()) {
          if (exchange.equals(message.headers().get(AdoptedNames.HEADER)) && !isMarker(message)) {
            return message;
          }
        }
        cursor = page.next();
      } while (cursor != null);
    }
    return null;
  }

  private static boolean isMarker(Trace message) {
    String key = message.idempotencyKey();
    return key != null && key.startsWith(MARKER_PREFIX) && message.size() == 0;
  }

  private boolean cancel(MessageRef marker) {
    try {
      squirrel.messages().cancel(marker);
      return true;
    } catch (SquirrelException.NotFound notYet) {
      return false;
    }
  }
}
