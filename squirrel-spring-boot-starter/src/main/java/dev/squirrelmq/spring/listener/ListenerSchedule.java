package dev.squirrelmq.spring.listener;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Rules;
import dev.squirrelmq.Source;
import dev.squirrelmq.Sources;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.json.Scalars;
import dev.squirrelmq.spring.SquirrelListener;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The schedule source of a listener with {@code cron}.
 *
 * @param missed null if the annotation leaves it to the node
 */
record ListenerSchedule(
    String name, String cron, String zone, String topic, Source.@Nullable Missed missed) {

  /** Null for a listener without {@code cron}. */
  static @Nullable ListenerSchedule of(ListenerMethod method, ListenerAttributes attributes) {
    SquirrelListener annotation = method.annotation();
    String cron = attributes.text("cron", annotation.cron());
    String zone = attributes.text("zone", annotation.zone());
    String missed = attributes.text("missed", annotation.missed());
    if (cron.isEmpty()) {
      if (!zone.isEmpty() || !missed.isEmpty()) {
        throw new SquirrelException.Invalid("zone and missed need a cron");
      }
      return null;
    }
    if (zone.isEmpty()) {
      throw new SquirrelException.Invalid("cron needs a zone, such as Asia/Shanghai");
    }
    String given = attributes.text("subscription", annotation.subscription());
    String name = given.isEmpty() ? defaultName(method, attributes) : given;
    Rules.name("subscription", name);
    List<String> topics = attributes.list("topics", annotation.topics());
    if (topics.size() > 1) {
      throw new SquirrelException.Invalid("with cron, topics may hold only the topic of the ticks");
    }
    String topic = topics.isEmpty() ? "schedule." + name : topics.get(0);
    Rules.topic("topics", topic);
    return new ListenerSchedule(
        name,
        cron,
        zone,
        topic,
        missed.isEmpty() ? null : Scalars.constant("missed", missed, Source.Missed.class));
  }

  /** Keeps what the annotation does not say, such as a body that an operator has set. */
  void declare(Sources sources) {
    try {
      sources.update(name, this::laidOver);
    } catch (SquirrelException.NotFound e) {
      sources.put(name, laidOver(new Source.Schedule(cron, zone, topic)));
    }
  }

  private Source.Settings laidOver(Source.Settings present) {
    if (!(present instanceof Source.Schedule old)) {
      throw new SquirrelException.Conflict(
          "not-schedule", "the source " + name + " exists, and has the type " + present.type());
    }
    return new Source.Schedule(
        cron,
        zone,
        topic,
        old.data(),
        old.body(),
        requireNonNullElse(missed, old.missed()),
        old.tenant(),
        old.headers());
  }

  private static String defaultName(ListenerMethod method, ListenerAttributes attributes) {
    String application = attributes.environment().getProperty("spring.application.name", "");
    String place =
        method.method().getDeclaringClass().getSimpleName() + "." + method.method().getName();
    return application.isEmpty() ? place : application + "." + place;
  }
}
