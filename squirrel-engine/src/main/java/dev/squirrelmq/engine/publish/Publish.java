package dev.squirrelmq.engine.publish;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Published;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.access.Access;
import dev.squirrelmq.engine.access.Caller;
import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.commit.Work;
import dev.squirrelmq.engine.settle.Routing;
import dev.squirrelmq.engine.store.MessageTable;
import dev.squirrelmq.engine.store.StoredMessage;
import dev.squirrelmq.engine.store.SubscriptionRow;
import dev.squirrelmq.engine.store.WholeMessage;
import dev.squirrelmq.engine.time.Millis;
import dev.squirrelmq.engine.transport.WireForm;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stores one request's messages and routes those that are due: all of them, or none. */
final class Publish implements Work<List<Published>> {
  private static final long MOST_DELIVERIES = 1_000_000;

  private final Caller caller;
  private final List<Draft> drafts;
  private final long cost;
  private final @Nullable SubscriptionRow onlyTo;

  /** With {@code onlyTo}, the messages are tests of that subscription. */
  Publish(Caller caller, List<Draft> drafts, long cost, @Nullable SubscriptionRow onlyTo) {
    this.caller = caller;
    this.drafts = drafts;
    this.cost = cost;
    this.onlyTo = onlyTo;
  }

  @Override
  public long cost() {
    return cost;
  }

  @Override
  public void prepare(Ledger ledger) {
    for (Draft draft : drafts) {
      Envelope envelope = draft.envelope();
      if (envelope.idempotencyKey() != null) {
        ledger.messages().expect(key(envelope.idempotencyKey()), envelope.body().size());
      }
    }
  }

  @Override
  public List<Published> run(Ledger ledger) {
    Access access = Access.of(ledger.app(), caller);
    List<Plan> plans = new ArrayList<>(drafts.size());
    Map<String, Plan> byKey = new HashMap<>();
    for (Draft draft : drafts) {
      try {
        plans.add(plan(ledger, access, draft, byKey));
      } catch (SquirrelException e) {
        throw Publisher.located(e, plans.size(), drafts.size());
      }
    }
    admit(ledger, access, plans);
    List<Published> answers = new ArrayList<>(plans.size());
    for (Plan plan : plans) {
      if (!plan.duplicate()) {
        store(ledger, plan);
      }
      StoredMessage message = plan.message();
      answers.add(
          new Published(
              Long.toString(message.id()),
              message.state(),
              Instant.ofEpochMilli(message.deliverAt()),
              plan.receivers().size(),
              plan.duplicate()));
    }
    return answers;
  }

  private Plan plan(Ledger ledger, Access access, Draft draft, Map<String, Plan> byKey) {
    Envelope envelope = draft.envelope();
    List<SubscriptionRow> receivers;
    if (onlyTo == null) {
      access.requirePublish(envelope.topic(), envelope.tenant());
      receivers =
          Access.receivers(ledger.app(), envelope.topic(), envelope.tenant(), draft.headers());
    } else {
      access.requireTenant(envelope.tenant());
      receivers = List.of(access.again(onlyTo));
    }
    String key = envelope.idempotencyKey();
    if (key != null) {
      Plan twin = byKey.get(key);
      StoredMessage first =
          twin != null ? twin.message() : ledger.messages().first(key(key)).orElse(null);
      if (first != null) {
        requireSame(
            envelope,
            first,
            () ->
                twin != null ? twin.draft().envelope().body() : ledger.messages().body(first.id()));
        return new Plan(first, draft, receivers, true);
      }
    }
    if (envelope.mandatory() && receivers.stream().noneMatch(SubscriptionRow::consumes)) {
      throw new SquirrelException.Invalid(
          422,
          "unroutable",
          "mandatory is set, and no subscription matches the topic "
              + Rules.quote(envelope.topic()));
    }
    Plan plan =
        new Plan(message(ledger, access, draft, !receivers.isEmpty()), draft, receivers, false);
    if (key != null) {
      byKey.put(key, plan);
    }
    return plan;
  }

  private StoredMessage message(Ledger ledger, Access access, Draft draft, boolean matched) {
    Envelope envelope = draft.envelope();
    long now = ledger.now();
    long dueAt = Millis.dueAt(envelope.delay(), envelope.deliverAt(), now);
    MessageState state =
        dueAt > now
            ? MessageState.SCHEDULED
            : matched ? MessageState.ROUTED : MessageState.UNROUTED;
    return new StoredMessage(
        ledger.newId(),
        ledger.app().id(),
        envelope.topic(),
        state,
        onlyTo == null ? StoredMessage.Origin.PUBLISHED : StoredMessage.Origin.TEST,
        now,
        dueAt,
        caller.keyId(),
        caller.name(),
        access.isClient(),
        envelope.body().contentType(),
        envelope.body().size(),
        envelope.tenant(),
        envelope.orderKey(),
        envelope.idempotencyKey(),
        envelope.ttl() == null ? null : envelope.ttl().toMillis(),
        draft.headers(),
        envelope.traceparent(),
        WireForm.size(draft.wireForm()));
  }

  private static void requireSame(Envelope repeat, StoredMessage first, Supplier<Body> firstBody) {
    String differs;
    if (!repeat.topic().equals(first.topic())) {
      differs = "topic";
    } else if (!Objects.equals(repeat.tenant(), first.tenant())) {
      differs = "tenant";
    } else if (!Objects.equals(repeat.orderKey(), first.orderKey())) {
      differs = "order key";
    } else if (repeat.body().size() != first.size()
        || !Arrays.equals(repeat.body().bytes(), firstBody.get().bytes())) {
      differs = "body";
    } else {
      return;
    }
    throw new SquirrelException.Invalid(
        422,
        "idempotency-key-reused",
        "idempotencyKey "
            + Rules.quote(requireNonNull(repeat.idempotencyKey()))
            + " has been used for a message with another "
            + differs);
  }

  private static void admit(Ledger ledger, Access access, List<Plan> plans) {
    int fresh = 0;
    long deliveries = 0;
    for (Plan plan : plans) {
      if (!plan.duplicate()) {
        fresh++;
        deliveries += plan.receivers().size();
      }
    }
    if (fresh > 1 && deliveries > MOST_DELIVERIES) {
      throw SquirrelException.Invalid.tooLarge(
          "the batch makes "
              + deliveries
              + " deliveries; split it so that each part makes at most "
              + MOST_DELIVERIES);
    }
    if (fresh > 0) {
      Admission.of(ledger).admit(access, fresh);
    }
  }

  private static void store(Ledger ledger, Plan plan) {
    StoredMessage message = plan.message();
    WholeMessage whole =
        new WholeMessage(message, plan.draft().envelope().body(), plan.draft().wireForm());
    ledger.messages().add(whole);
    ledger.countPublished();
    if (message.state() == MessageState.SCHEDULED) {
      ledger.countScheduled(1);
      ledger.scheduleNoLaterThan(message.deliverAt());
    } else {
      Routing.of(ledger).route(message, whole, plan.receivers());
    }
  }

  private MessageTable.IdempotencyKey key(String key) {
    return new MessageTable.IdempotencyKey(caller.keyId(), key);
  }

  private record Plan(
      StoredMessage message, Draft draft, List<SubscriptionRow> receivers, boolean duplicate) {}
}
