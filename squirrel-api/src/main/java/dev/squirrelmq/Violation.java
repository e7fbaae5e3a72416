package dev.squirrelmq;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a refusal is about, for a program that shows it beside a field or in another language.
 *
 * @param field its place in the request, such as {@code retry.maxDelay} or {@code topics[1]}
 * @param rule a stable name for the rule that was broken, such as {@code range}
 * @param values what the rule speaks of, such as {@code least} and {@code most}
 */
public record Violation(@Nullable String field, @Nullable String rule, Map<String, String> values) {
  public Violation {
    values = Map.copyOf(values);
  }

  /** A value that breaks a rule. The value is shown in quotes, so it must not be a secret. */
  public static Violation of(String field, @Nullable String rule, String value) {
    return new Violation(field, rule, Map.of("value", Rules.quote(value)));
  }
}
