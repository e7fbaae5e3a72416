package dev.squirrelmq.chaos.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.Body;
import dev.squirrelmq.chaos.history.History.Fate;
import dev.squirrelmq.chaos.history.History.Sent;
import dev.squirrelmq.chaos.history.Recorder;
import dev.squirrelmq.testbed.Api.Reply;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** Publishes every kind of message to one app, one request at a time. */
final class Publisher {
  private static final int USUAL_BATCH = 100;
  private static final int LARGEST_BATCH = 600;
  private static final int ORDER_KEYS = 200;

  /** A message that is on its way. Its envelope is as {@code POST /v1/messages} takes it. */
  private record Draft(
      int number,
      Route route,
      Body body,
      Map<String, String> envelope,
      long sentAt,
      long notBefore,
      boolean toCancel) {}

  private final String name;
  private final Caller caller;
  private final List<Route> routes;
  private final Pace pace;
  private final Random random;
  private final Recorder recorder;

  Publisher(
      String name, Caller caller, List<Route> routes, Pace pace, Random random, Recorder recorder) {
    this.name = name;
    this.caller = caller;
    this.routes = routes;
    this.pace = pace;
    this.random = random;
    this.recorder = recorder;
  }

  void step() throws InterruptedException {
    if (!pace.admits()) {
      return;
    }
    if (random.nextInt(3) == 0) {
      publishRaw(draft(false));
    } else {
      boolean keyed = random.nextInt(4) > 0;
      // Like a real client, it sends more at once when more has piled up.
      int most = Math.min(Math.max(USUAL_BATCH, pace.behind() / 4), LARGEST_BATCH);
      int size = random.nextInt(2, most);
      publishBatch(Stream.generate(() -> draft(keyed)).limit(size).toList(), keyed);
    }
  }

  private void publishRaw(Draft draft) throws InterruptedException {
    Optional<Reply> reply =
        caller.once(
            "POST",
            "/v1/topics/" + draft.route().topic() + "/messages",
            draft.body().bytes(),
            Map.of("Content-Type", draft.body().contentType()));
    conclude(draft, reply.stream().map(answer -> id(answer.expect(202).json())).toList());
  }

  /** With idempotency keys it insists, and now and then repeats a publish that was answered. */
  private void publishBatch(List<Draft> drafts, boolean keyed) throws InterruptedException {
    List<Map<String, String>> batch = drafts.stream().map(Draft::envelope).toList();
    List<Reply> replies = new ArrayList<>();
    if (keyed) {
      for (int times = random.nextInt(10) == 0 ? 2 : 1; times > 0; times--) {
        replies.add(caller.insist("POST", "/v1/messages", batch));
      }
    } else {
      caller.once("POST", "/v1/messages", batch).ifPresent(replies::add);
    }
    List<JsonNode> answers = replies.stream().map(reply -> reply.expect(202).json()).toList();
    for (int i = 0; i < drafts.size(); i++) {
      int index = i;
      conclude(drafts.get(i), answers.stream().map(all -> id(all.path(index))).toList());
    }
  }

  private void conclude(Draft draft, List<String> ids) throws InterruptedException {
    Fate fate = ids.isEmpty() ? Fate.UNKNOWN : Fate.ACCEPTED;
    if (draft.toCancel() && cancel(ids.get(0))) {
      fate = Fate.CANCELLED;
    }
    recorder.add(
        new Sent(
            draft.number(),
            fate,
            ids,
            draft.route().sinks(),
            Payload.checksum(draft.body()),
            draft.envelope().get("orderKey"),
            draft.sentAt(),
            draft.notBefore()));
  }

  private boolean cancel(String id) throws InterruptedException {
    Reply reply = caller.insist("POST", "/v1/messages/" + id + "/cancel", "");
    return reply.status() != 409 && reply.expect(200).status() == 200;
  }

  private Draft draft(boolean keyed) {
    int number = recorder.nextNumber();
    Route route = routes.get(random.nextInt(routes.size()));
    Body body = Payload.of(number, random);
    var envelope = new HashMap<String, String>();
    envelope.put("topic", route.topic());
    envelope.put("bodyBase64", Base64.getEncoder().encodeToString(body.bytes()));
    envelope.put("contentType", body.contentType());
    long now = System.currentTimeMillis();
    long delay = 0;
    int kind = keyed ? random.nextInt(100) : 100;
    if (keyed) {
      envelope.put("idempotencyKey", "message-" + number);
    }
    if (kind < 1) {
      // Often so short that the cancel races the due time.
      delay = random.nextInt(1, random.nextBoolean() ? 200 : 4000);
      envelope.put("delay", delay + "ms");
    } else if (kind < 8) {
      delay = random.nextInt(1, 4000);
      envelope.put("delay", delay + "ms");
    } else if (kind < 15) {
      delay = random.nextInt(1, 4000);
      envelope.put("deliverAt", Instant.ofEpochMilli(now + delay).toString());
    } else if (kind < 35 && route.keepsOrder()) {
      envelope.put("orderKey", name + "-" + random.nextInt(ORDER_KEYS));
    }
    return new Draft(number, route, body, envelope, now, now + delay, kind < 1);
  }

  private static String id(JsonNode answer) {
    return answer.required("id").asText();
  }
}
