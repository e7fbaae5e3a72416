package dev.squirrelmq.engine.admin;

import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.WebhookVerification.Scheme;
import dev.squirrelmq.engine.webhook.Webhooks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hides a webhook source's secrets in replies, and puts them back when a reply is sent back. */
final class SourceSecrets {
  private SourceSecrets() {}

  static boolean needsSecretPath(Source.Settings settings) {
    return settings instanceof Source.Webhook webhook && webhook.verify().scheme() == Scheme.PATH;
  }

  /** The source as callers see it. A secret path is shown only if its secret is given. */
  static Source show(String app, Source stored, @Nullable String pathSecret) {
    if (!(stored.settings() instanceof Source.Webhook webhook)) {
      return stored;
    }
    String path = Webhooks.path(app, stored.name(), pathSecret);
    if (needsSecretPath(webhook)) {
      return new Source(
          stored.name(), webhook, stored.version(), pathSecret == null ? null : path, null);
    }
    return new Source(stored.name(), mask(webhook), stored.version(), path, null);
  }

  static Source.Settings mask(Source.Settings settings) {
    return settings instanceof Source.Webhook webhook && webhook.verify().secret() != null
        ? webhook.withVerify(webhook.verify().withSecret(TargetSettings.MASK))
        : settings;
  }

  static Source.Settings restore(Source.Settings given, @Nullable Source before) {
    if (!(given instanceof Source.Webhook webhook
        && TargetSettings.MASK.equals(webhook.verify().secret()))) {
      return given;
    }
    String secret = before == null ? null : secretOf(before.settings());
    if (secret == null) {
      throw new SquirrelException.Invalid(
          "verify.secret is masked, but there is no earlier value to keep; give the value");
    }
    return webhook.withVerify(webhook.verify().withSecret(secret));
  }

  static List<String> changed(Source.Settings given, Source.Settings earlier) {
    String secret = secretOf(given);
    return secret != null && TargetSecrets.differs(secret, secretOf(earlier))
        ? List.of("verify.secret")
        : List.of();
  }

  private static @Nullable String secretOf(Source.Settings settings) {
    return settings instanceof Source.Webhook webhook ? webhook.verify().secret() : null;
  }
}
