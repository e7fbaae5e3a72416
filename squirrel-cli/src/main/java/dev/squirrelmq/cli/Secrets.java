package dev.squirrelmq.cli;

import dev.squirrelmq.Source;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/** The secrets in any resource's settings. */
final class Secrets {
  private Secrets() {}

  /** Settings in which each secret is replaced, also those in a URL. */
  static Object map(Object settings, BinaryOperator<String> replacement) {
    if (settings instanceof SubscriptionSettings subscription) {
      TargetSettings target = subscription.target();
      return subscription.toBuilder()
          .target(target.mapUrlSecrets(replacement).mapSecrets(replacement))
          .build();
    }
    if (settings instanceof Source.Webhook webhook && webhook.verify().secret() != null) {
      String secret = replacement.apply("verify.secret", webhook.verify().secret());
      return webhook.withVerify(webhook.verify().withSecret(secret));
    }
    return settings;
  }

  static Object mask(Object settings) {
    return map(settings, (field, secret) -> TargetSettings.MASK);
  }

  /** The fields whose secret is not the node's. Only the node can compare them. */
  static List<String> changed(Squirrel squirrel, String name, Object wanted) {
    List<String> given = new ArrayList<>();
    map(
        wanted,
        (field, secret) -> {
          if (!secret.equals(TargetSettings.MASK)) {
            given.add(field);
          }
          return secret;
        });
    if (given.isEmpty()) {
      return List.of();
    }
    return wanted instanceof SubscriptionSettings subscription
        ? squirrel.subscriptions().changedSecrets(name, subscription)
        : squirrel.sources().changedSecrets(name, (Source.Settings) wanted);
  }
}
