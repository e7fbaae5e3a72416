package dev.squirrelmq.engine.tick;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Source;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.rules.Draft;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Makes the messages of one schedule. */
public record TickMessages(String app, String source, Source.Schedule schedule) {
  public Caller caller() {
    return Caller.source(app, schedule.type(), source);
  }

  public Body body() {
    return schedule.body() != null
        ? Body.text(schedule.body())
        : Body.json(requireNonNullElse(schedule.data(), "{}"));
  }

  public Draft at(long tick) {
    Map<String, String> headers = new LinkedHashMap<>(schedule.headers());
    headers.keySet().removeIf(Source.Schedule.SCHEDULED_FOR::equalsIgnoreCase);
    headers.put(Source.Schedule.SCHEDULED_FOR, Instant.ofEpochMilli(tick).toString());
    Envelope envelope =
        Envelope.builder(schedule.topic(), body()).tenant(schedule.tenant()).build();
    return new Draft(envelope, Collections.unmodifiableMap(headers), null);
  }
}
