package dev.squirrelmq.cli.adopt;

import dev.squirrelmq.Rules;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.cli.adopt.Definitions.Exchange;
import dev.squirrelmq.cli.adopt.Definitions.Queue;
import dev.squirrelmq.rabbitmq.AdoptedNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The sources and subscriptions that give queues the messages that their bindings give them.
 *
 * @param obstacles what cannot be carried over
 * @param remarks what will work differently
 */
public record AdoptionPlan(
    Map<String, Source.Amqp> sources,
    Map<String, SubscriptionSettings> subscriptions,
    List<String> obstacles,
    List<String> remarks) {
  static final String DELAYED_MESSAGES = "x-delayed-message";

  /** The broker's definitions do not show what producers send. */
  static final List<String> ABOUT_PRODUCERS =
      List.of(
          "Squirrel keeps the order only of messages with the same header squirrel-order-key.",
          "Check your producers: a queue no longer gets what reached it only through CC or BCC, a body past squirrel.max-body-size goes to squirrel.invalid, and x-delay delays a message on any exchange.");

  /**
   * Plans for the named queues, or for all if none is named. Queues that are switched already are
   * always included, or applying the plan would take their keys from the sources.
   */
  public static AdoptionPlan of(Definitions definitions, Collection<String> named) {
    AdoptionPlan plan =
        new AdoptionPlan(new TreeMap<>(), new TreeMap<>(), new ArrayList<>(), new ArrayList<>());
    List<Queue> chosen = named.stream().map(definitions::queue).toList();
    for (Queue queue : definitions.queues()) {
      if (named.isEmpty()
          ? !AdoptedNames.isSquirrels(queue.name())
          : chosen.contains(queue) || !FormerBindings.notes(definitions, queue.name()).isEmpty()) {
        plan.add(new QueueSurvey(definitions, queue));
      }
    }
    for (Exchange exchange : definitions.exchanges()) {
      if (exchange.type().equals(DELAYED_MESSAGES)) {
        plan.remarks.add(
            "The exchange %s uses the delayed-message plugin, which does not run on RabbitMQ 4.3. Its producers can send the same header x-delay to the exchange squirrel."
                .formatted(Rules.quote(exchange.name())));
      }
    }
    if (!plan.subscriptions.isEmpty()) {
      plan.remarks.addAll(ABOUT_PRODUCERS);
    }
    return plan;
  }

  private void add(QueueSurvey survey) {
    obstacles.addAll(survey.obstacles());
    remarks.addAll(survey.remarks());
    for (QueueRoute route : survey.routes()) {
      try {
        sources.put(route.sourceName(), route.addTo(sources.get(route.sourceName())));
        subscriptions.put(route.subscriptionName(), route.subscription());
      } catch (SquirrelException.Invalid full) {
        obstacles.add(
            "The queue %s stays bound to the exchange %s, whose source is full: %s."
                .formatted(
                    Rules.quote(route.queue()),
                    Rules.quote(route.exchange().name()),
                    full.detail()));
      }
    }
  }
}
