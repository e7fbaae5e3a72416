package dev.squirrelmq.chaos.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.chaos.history.History.Schedule;
import dev.squirrelmq.chaos.history.History.Tick;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Wait;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A schedule that ticks every second. Its messages are pulled when the faults are over. */
final class ScheduledJob {
  private final Caller caller;
  private final String missed;
  private final String name;
  private final long first;

  ScheduledJob(Api admin, Caller caller, String missed) {
    this.caller = caller;
    this.missed = missed;
    this.name = "ticks-" + missed;
    var subscription = Map.of("topics", List.of(name), "target", Map.of("type", "pull"));
    admin.put("/v1/subscriptions/" + name, subscription).ok();
    var schedule =
        Map.of(
            "type",
            "schedule",
            "cron",
            "* * * * * *",
            "zone",
            "UTC",
            "topic",
            name,
            "missed",
            missed);
    first = millis(admin.put("/v1/sources/" + name, schedule).ok().at("/next/0"));
  }

  /** Pulls until a tick after the present has come, and then pauses the schedule. */
  Schedule finish() throws InterruptedException {
    long until = System.currentTimeMillis();
    List<Tick> ticks = new ArrayList<>();
    while (ticks.stream().noneMatch(tick -> tick.scheduledFor() > until)
        && System.currentTimeMillis() - until < Wait.PATIENCE.toMillis()) {
      ticks.addAll(pull("1s"));
    }
    caller.insist("POST", "/v1/sources/" + name + "/pause", "").ok();
    for (List<Tick> rest = pull("0s"); !rest.isEmpty(); rest = pull("0s")) {
      ticks.addAll(rest);
    }
    return new Schedule(missed, first, until, ticks);
  }

  private List<Tick> pull(String wait) throws InterruptedException {
    String path = "/v1/subscriptions/" + name;
    var request = Map.of("max", 1000, "wait", wait, "lease", PullConsumer.LEASE.toString());
    List<Tick> ticks = new ArrayList<>();
    List<String> receipts = new ArrayList<>();
    for (JsonNode delivery :
        caller.insist("POST", path + "/pull", request).ok().path("deliveries")) {
      JsonNode message = delivery.path("message");
      ticks.add(
          new Tick(millis(message.at("/headers/scheduled-for")), message.path("id").asText()));
      receipts.add(delivery.path("receipt").asText());
    }
    if (!receipts.isEmpty()) {
      caller.insist("POST", path + "/ack", Map.of("receipts", receipts)).ok();
    }
    return ticks;
  }

  private static long millis(JsonNode instant) {
    return Instant.parse(instant.asText()).toEpochMilli();
  }
}
