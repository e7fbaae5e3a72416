package dev.squirrelmq.engine.admin;

import static dev.squirrelmq.TargetSettings.MASK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.squirrelmq.DeadGroup;
import dev.squirrelmq.DeliverySummary;
import dev.squirrelmq.Page;
import dev.squirrelmq.TargetAuth;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.spi.store.AttemptRow;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The errors and replies of one subscription's attempts, as a caller may read them. A reply may
 * echo the target's secrets, which no viewer sees. An error may quote a body or a reply, which a
 * viewer without bodies does not see.
 */
final class Redaction {
  /**
   * How Squirrel's own errors begin. Whatever follows is masked, and so is any other error, because
   * a consumer's nack can say anything.
   */
  private static final Pattern OWN_WORDS =
      Pattern.compile(
          "(?:the (?:proxy|token server): ){0,2}(?:"
              + String.join(
                  "|",
                  "(?:CONNECT got )?HTTP [1-5]\\d\\d\\b(?:, but successWhen finds|: redirects are not followed)?",
                  "(?:the key's )?(?:filter\\.when|transform) failed",
                  "timeout: no (?:connection|reply)",
                  "connection refused",
                  "no connection",
                  "unknown host",
                  "TLS (?:handshake )?failed",
                  "the connection closed without a reply",
                  "the reply is not HTTP",
                  "the lease ran out",
                  AttemptRow.ERASED + "$",
                  "the consumer (?:failed|rejected it)")
              + ")");

  /** A shorter value, such as the 1 of {@code ?v=1}, is no credential and occurs in any text. */
  private static final int SHORTEST_SECRET = 6;

  private final Access access;
  private final List<String> secrets;

  /** The subscription is null once it is deleted. */
  Redaction(Access access, @Nullable SubscriptionRow subscription) {
    this.access = access;
    this.secrets = access.isViewer() && subscription != null ? secretsOf(subscription) : List.of();
  }

  @Nullable String error(@Nullable String error) {
    if (error == null || error.isEmpty() || access.seesBodies()) {
      return withoutSecrets(error);
    }
    Matcher own = OWN_WORDS.matcher(error);
    if (!own.lookingAt()) {
      return MASK;
    }
    return own.end() == error.length() ? error : own.group() + " " + MASK;
  }

  List<Trace.Attempt> attempts(List<Trace.Attempt> attempts) {
    return attempts.stream()
        .map(
            attempt ->
                new Trace.Attempt(
                    attempt.at(),
                    attempt.durationMs(),
                    attempt.outcome(),
                    attempt.status(),
                    error(attempt.error()),
                    response(attempt.response()),
                    attempt.skipped()))
        .toList();
  }

  Page<DeliverySummary> deliveries(Page<DeliverySummary> page) {
    return new Page<>(
        page.items().stream()
            .map(
                delivery ->
                    new DeliverySummary(
                        delivery.messageId(),
                        delivery.topic(),
                        delivery.state(),
                        delivery.deadReason(),
                        delivery.attemptCount(),
                        error(delivery.lastError()),
                        delivery.nextAttemptAt(),
                        response(delivery.lastResponse())))
            .toList(),
        page.next());
  }

  /** Groups that differ only in what is masked become one. */
  List<DeadGroup> deadGroups(List<DeadGroup> groups) {
    Map<DeadGroup, Long> counts = new LinkedHashMap<>();
    for (DeadGroup group : groups) {
      DeadGroup shown =
          new DeadGroup(
              group.deadReason(),
              requireNonNull(error(group.error())),
              0,
              response(group.response()));
      counts.merge(shown, group.count(), Long::sum);
    }
    return counts.entrySet().stream()
        .map(
            each ->
                new DeadGroup(
                    each.getKey().deadReason(),
                    each.getKey().error(),
                    each.getValue(),
                    each.getKey().response()))
        .sorted(Comparator.comparingLong(DeadGroup::count).reversed())
        .toList();
  }

  private @Nullable String response(@Nullable String response) {
    return access.seesBodies() ? withoutSecrets(response) : null;
  }

  private @Nullable String withoutSecrets(@Nullable String text) {
    if (text == null) {
      return null;
    }
    String shown = text;
    for (String secret : secrets) {
      shown = shown.replace(secret, MASK);
    }
    return shown;
  }

  /** The longest come first, so that a secret that holds another is masked whole. */
  private static List<String> secretsOf(SubscriptionRow subscription) {
    List<String> found = new ArrayList<>(List.of(subscription.secrets().current()));
    BinaryOperator<String> collect =
        (field, secret) -> {
          found.add(secret);
          // A receiver may quote the token of "Bearer token" alone.
          found.add(secret.substring(secret.lastIndexOf(' ') + 1));
          return secret;
        };
    TargetSettings target = subscription.settings().target();
    target.mapSecrets(collect).mapUrlSecrets(collect);
    if (target instanceof TargetSettings.Http http
        && http.auth() instanceof TargetAuth.Basic basic) {
      String pair = basic.username() + ":" + basic.password();
      found.add(Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
    }
    return found.stream()
        .filter(secret -> secret.length() >= SHORTEST_SECRET)
        .distinct()
        .sorted(Comparator.comparingInt(String::length).reversed())
        .toList();
  }
}
