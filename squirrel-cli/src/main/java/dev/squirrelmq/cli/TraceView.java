package dev.squirrelmq.cli;

import dev.squirrelmq.Trace;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A trace for people. */
final class TraceView {
  private TraceView() {}

  static List<String> lines(Trace trace) {
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("Message", trace.id());
    facts.put("Topic", trace.topic());
    facts.put("State", trace.state());
    facts.put("Published", DisplayText.of(trace.publishedAt()) + " by " + trace.publishedBy());
    facts.put("Due", trace.deliverAt().equals(trace.publishedAt()) ? null : trace.deliverAt());
    facts.put("Time to live", trace.ttl());
    facts.put("Cancelled by", trace.cancelledBy());
    facts.put(
        "Body", trace.erased() ? "erased" : trace.size() + " bytes of " + trace.contentType());
    facts.put("Tenant", trace.tenant());
    facts.put("Order key", trace.orderKey());
    facts.put("Idempotency key", trace.idempotencyKey());
    trace.headers().forEach((name, value) -> facts.put("Header " + name, value));
    facts.values().removeIf(Objects::isNull);
    int width = facts.keySet().stream().mapToInt(String::length).max().orElse(0) + 2;
    List<String> lines = new ArrayList<>();
    facts.forEach(
        (name, value) ->
            lines.add(name + " ".repeat(width - name.length()) + DisplayText.of(value)));
    for (Trace.Leg leg : trace.deliveries()) {
      lines.add("");
      lines.add(
          leg.subscription()
              + ": "
              + DisplayText.of(leg.state())
              + (leg.deadReason() == null ? "" : ", " + DisplayText.of(leg.deadReason()))
              + discardReason(leg.discardReason())
              + (leg.blockedBy() == null ? "" : ", behind " + leg.blockedBy())
              + (leg.nextAttemptAt() == null
                  ? ""
                  : ", next at " + DisplayText.of(leg.nextAttemptAt())));
      new TextTable<Trace.Attempt>()
          .column("AT", attempt -> attempt.at().truncatedTo(ChronoUnit.MILLIS).toString())
          .column("TOOK", attempt -> attempt.durationMs() + " ms")
          .column(
              "OUTCOME",
              attempt ->
                  Boolean.TRUE.equals(attempt.skipped())
                      ? "skipped (handled before)"
                      : attempt.outcome())
          .column("STATUS", Trace.Attempt::status)
          .column("ERROR", Trace.Attempt::error)
          .column("REPLY", Trace.Attempt::response)
          .lines(leg.attempts())
          .forEach(line -> lines.add("  " + line));
    }
    return lines;
  }

  private static String discardReason(@Nullable String reason) {
    return reason == null ? "" : " by " + (reason.equals(Trace.Leg.ERASED) ? "erasure" : reason);
  }
}
