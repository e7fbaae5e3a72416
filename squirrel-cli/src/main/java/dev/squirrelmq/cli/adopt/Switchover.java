package dev.squirrelmq.cli.adopt;

import static dev.squirrelmq.Rules.quote;

import dev.squirrelmq.Source;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.cli.adopt.Definitions.Binding;
import dev.squirrelmq.cli.adopt.Definitions.Policy;
import dev.squirrelmq.cli.adopt.Definitions.Queue;
import dev.squirrelmq.rabbitmq.AdoptedNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Moves queues behind Squirrel. The way through Squirrel works before a binding is removed. */
public final class Switchover {
  private final AdoptingApp app;
  private final List<SwitchStep> steps = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  private Switchover(AdoptingApp app) {
    this.app = app;
  }

  /** Works out what is left to do, and changes nothing. */
  public static SwitchScript script(
      AdoptingApp app, Collection<String> queues, @Nullable PolicyChoice choice) {
    List<QueueSurvey> surveys = queues.stream().map(app::survey).toList();
    Switchover script = new Switchover(app);
    surveys.forEach(script::examine);
    List<QueueRoute> routes = surveys.stream().flatMap(it -> it.routes().stream()).toList();
    Map<String, List<QueueRoute>> byExchange =
        routes.stream()
            .collect(
                Collectors.groupingBy(
                    route -> route.exchange().name(), LinkedHashMap::new, Collectors.toList()));
    byExchange.forEach(script::tap);
    for (QueueSurvey survey : surveys) {
      script.returnRejections(survey, choice);
      for (QueueRoute route : survey.routes()) {
        script.subscribe(route);
        script.unbind(route);
      }
    }
    script.finish(routes.stream().filter(route -> !route.present().isEmpty()).toList());
    return new SwitchScript(script.steps, script.warnings);
  }

  private void examine(QueueSurvey survey) {
    if (survey.routes().isEmpty()) {
      throw AdoptingApp.conflict("nothing was changed. " + String.join(" ", survey.obstacles()));
    }
    warnings.addAll(survey.obstacles());
    warnings.addAll(survey.remarks());
    String queue = survey.queue().name();
    for (Subscription other : app.subscriptions()) {
      if (queue.equals(QueueRoute.queueOf(other)) && QueueRoute.exchangeOf(other) == null) {
        warnings.add(
            "The subscription %s also leads to the queue %s. If its topics match the tapped messages, they arrive twice for good."
                .formatted(other.name(), quote(queue)));
      }
    }
  }

  private void tap(String exchange, List<QueueRoute> routes) {
    String name = AdoptedNames.source(exchange);
    Optional<Source> present = app.source(exchange);
    Source.Amqp before = present.map(it -> (Source.Amqp) it.settings()).orElse(null);
    Source.Amqp merged = routes.get(0).addTo(before);
    for (QueueRoute route : routes) {
      merged = route.addTo(merged);
    }
    Source.Amqp wanted = merged;
    if (before == null || !before.keys().containsAll(wanted.keys())) {
      String version = present.map(Source::version).orElse("none");
      step(
          "Tap the exchange %s with the source %s".formatted(quote(exchange), name),
          () -> app.squirrel().sources().put(name, wanted, version));
    }
    if (routes.stream().anyMatch(route -> !route.present().isEmpty())) {
      step(
          "Check that the source " + name + " is read",
          () -> app.awaitSource(exchange, wanted.keys()));
    }
    for (Source other : app.sources()) {
      if (other.settings() instanceof Source.Amqp amqp
          && amqp.exchange().equals(exchange)
          && !other.name().equals(name)) {
        warnings.add(
            "The source %s also taps the exchange %s. Your own subscriptions get a message from each source that matches it."
                .formatted(other.name(), quote(exchange)));
      }
    }
  }

  private void returnRejections(QueueSurvey survey, @Nullable PolicyChoice choice) {
    Definitions definitions = app.definitions();
    Queue queue = survey.queue();
    if (queue.isStream() || definitions.has(queue, "dead-letter-exchange")) {
      return;
    }
    Policy wanted = ReturnsPolicy.of(definitions, queue);
    Optional<Policy> present = ReturnsPolicy.find(definitions, queue);
    Optional<Policy> users = definitions.usersPolicy(queue);
    if (present.filter(wanted::equals).isPresent()) {
      return;
    }
    if (users.isPresent()) {
      String name = quote(users.get().name());
      if (choice == null) {
        throw AdoptingApp.conflict(
            "the queue %s follows your policy %s, and RabbitMQ applies only one policy to a queue. Give --policy copy for a policy of Squirrel's that repeats its keys, or --policy keep to go without retries of rejected messages"
                .formatted(quote(queue.name()), name));
      }
      if (choice == PolicyChoice.KEEP) {
        warnings.add(
            "Your policy %s has no dead-letter-exchange. While the queue %s follows it, a rejected message is dropped."
                .formatted(name, quote(queue.name())));
        return;
      }
      warnings.add(
          "The queue %s will follow a copy of your policy %s. After you change that policy, run this command again."
              .formatted(quote(queue.name()), name));
    }
    if (present.isEmpty()
        && definitions.policies().stream().anyMatch(it -> it.name().equals(wanted.name()))) {
      throw AdoptingApp.conflict(
          "the policy " + wanted.name() + " exists, and is not as adopt makes it");
    }
    step(
        "Set the policy " + wanted.name() + " to " + wanted.definition(),
        () -> app.host().put(wanted));
  }

  private void subscribe(QueueRoute route) {
    String name = route.subscriptionName();
    SubscriptionSettings planned = route.subscription();
    Subscription present =
        app.subscriptions().stream().filter(it -> it.name().equals(name)).findAny().orElse(null);
    if (present == null) {
      step(
          "Create the subscription " + name,
          () -> app.squirrel().subscriptions().put(name, planned, "none"));
      return;
    }
    if (!route.exchange().name().equals(QueueRoute.exchangeOf(present, route.queue()))) {
      throw AdoptingApp.conflict(
          "the subscription " + name + " exists, and is not as adopt makes it");
    }
    // The user's retry policy and the like stay.
    SubscriptionSettings wanted =
        present.settings().toBuilder().topics(planned.topics()).filter(planned.filter()).build();
    if (!wanted.equals(present.settings())) {
      step(
          "Set the topics and the filter of the subscription " + name,
          () -> app.squirrel().subscriptions().put(name, wanted, present.version()));
    }
    if (present.paused()) {
      warnings.add("The subscription " + name + " is paused, so its messages will wait.");
    }
  }

  private void unbind(QueueRoute route) {
    for (Binding binding : route.present()) {
      step(
          "Unbind the queue %s from the exchange %s, key %s"
              .formatted(quote(route.queue()), quote(binding.exchange()), quote(binding.key())),
          () -> {
            app.host().declareInternalExchange(FormerBindings.EXCHANGE);
            app.host().bind(FormerBindings.noteOf(binding));
            app.host().unbind(binding);
          });
    }
  }

  private void finish(List<QueueRoute> unbound) {
    if (unbound.isEmpty()) {
      warnings.add("No message can arrive twice: the queues are unbound already.");
      return;
    }
    // The node's view of the bindings is a few seconds old, and would raise a false alarm.
    step("Check the health of the subscriptions", () -> unbound.forEach(this::awaitUnbound));
    warnings.add(
        "No message is lost, but a message that is published during the switch can arrive twice. To rule that out, stop the producers first.");
    warnings.addAll(AdoptionPlan.ABOUT_PRODUCERS);
    warnings.add(
        "Remove these bindings from your code too, such as Spring's Binding beans. Otherwise the next connection binds the queue again, and each message arrives twice.");
  }

  private void awaitUnbound(QueueRoute route) {
    String name = route.subscriptionName();
    AdoptingApp.await(
        "the subscription " + name + " to stop being bound twice",
        () -> app.squirrel().subscriptions().get(name).health() != Subscription.Health.BOUND_TWICE);
  }

  private void step(String description, Runnable action) {
    steps.add(new SwitchStep(description, action));
  }
}
