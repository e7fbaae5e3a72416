package dev.squirrelmq.engine.admin;

import dev.squirrelmq.App;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Kafka has no virtual hosts, so the admin grants topics to an app. The checks run under the app's
 * lock, so a grant cannot be taken away while an owner begins to use it.
 */
final class KafkaGrants {
  private KafkaGrants() {}

  static void require(Access access, TargetSettings target) {
    require(access, topics(target));
  }

  /** An owner may keep the topics that the admin has put into a source. */
  static void require(Access access, Source.Settings source, @Nullable Source before) {
    List<String> kept = before == null ? List.of() : topics(before.settings());
    require(access, topics(source).stream().filter(topic -> !kept.contains(topic)).toList());
  }

  /** Refuses to take a grant away that is in use, since the records would go on flowing. */
  static void requireUnused(AppView app, App.Settings after) {
    Predicate<String> revoked =
        topic -> app.row().settings().grantsKafkaTopic(topic) && !after.grantsKafkaTopic(topic);
    for (SubscriptionRow subscription : app.subscriptions().values()) {
      if (subscription.targetSetBy() != Caller.ADMIN_ID) {
        refuse(
            topics(subscription.settings().target()), revoked, "subscription", subscription.name());
      }
    }
    for (Source source : FormerSources.current(app).values()) {
      refuse(topics(source.settings()), revoked, "source", source.name());
    }
  }

  private static void require(Access access, List<String> topics) {
    for (String topic : topics) {
      if (!access.caller().isAdmin() && !access.app().row().settings().grantsKafkaTopic(topic)) {
        throw new SquirrelException.Forbidden(
            "kafka-topic-not-granted",
            "the Kafka topic "
                + Rules.quote(topic)
                + " is not granted to this app: the admin must add it to the app's kafkaTopics");
      }
    }
  }

  private static void refuse(
      List<String> topics, Predicate<String> revoked, String kind, String name) {
    for (String topic : topics) {
      if (revoked.test(topic)) {
        throw new SquirrelException.Conflict(
            "kafka-topic-in-use",
            "kafkaTopics must keep %s, which the %s %s uses: change or delete that first"
                .formatted(Rules.quote(topic), kind, Rules.quote(name)));
      }
    }
  }

  private static List<String> topics(TargetSettings target) {
    return target instanceof TargetSettings.Kafka kafka ? List.of(kafka.topic()) : List.of();
  }

  private static List<String> topics(Source.Settings source) {
    return source instanceof Source.Kafka kafka ? kafka.topics() : List.of();
  }
}
