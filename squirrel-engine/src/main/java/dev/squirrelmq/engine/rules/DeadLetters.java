package dev.squirrelmq.engine.rules;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Limits;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.expression.Pipeline;
import dev.squirrelmq.engine.spi.store.Finished;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.DeferredWork;
import dev.squirrelmq.engine.tx.WriteJob;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Publishes copies of dead deliveries to their subscription's {@code deadLetterTopic}. */
record DeadLetters(AppTransaction tx) {
  /**
   * Past this many deliveries, the copies' rows are written out instead of being held in memory.
   */
  private static final int HELD_DELIVERIES = 10_000;

  /** Whether this transaction has as many copies to make as one should. */
  boolean isFull() {
    return tx.deferred().deathsCost() >= Limits.BATCH_BYTES;
  }

  void forward(SubscriptionRow subscription, Finished dead, boolean holdsKey) {
    int fanOut =
        tx.app().router().match(requireNonNull(subscription.settings().deadLetterTopic())).size();
    tx.deferred()
        .addDeath(
            new DeferredWork.Death(subscription, dead, holdsKey),
            dead.weight() + fanOut * WriteJob.ROW);
  }

  void publishCopies() {
    List<DeferredWork.Death> deaths = List.copyOf(tx.deferred().deaths());
    if (deaths.isEmpty()) {
      return;
    }
    tx.deferred().deaths().clear();
    List<Long> ids =
        deaths.stream().map(death -> death.dead().key().messageId()).distinct().toList();
    Map<Long, StoredMessage> originals = tx.flushAndQuery(tables -> tables.messages().byId(ids));
    for (DeferredWork.Death death : deaths) {
      StoredMessage original = originals.get(death.dead().key().messageId());
      // The copy of an event could die too, and would then cause the next event.
      if (original != null
          && original.origin() != StoredMessage.Origin.DEAD_LETTER
          && original.origin() != StoredMessage.Origin.EVENT) {
        publishCopy(death, original);
      }
      if (tx.pending().size() > HELD_DELIVERIES) {
        tx.flushAndForget();
      }
    }
  }

  private void publishCopy(DeferredWork.Death death, StoredMessage original) {
    String topic = requireNonNull(death.subscription().settings().deadLetterTopic());
    // A test message needed no right to publish, so its copy must not borrow another key's.
    long publisherId =
        original.origin() == StoredMessage.Origin.TEST
            ? original.publisherId()
            : death.subscription().deadLetterSetBy();
    Access publisher = Access.ofKey(tx.app(), publisherId);
    if (!publisher.mayPublish(topic, original.tenant())) {
      return;
    }
    Map<String, String> headers = headers(death, original);
    List<SubscriptionRow> receivers =
        Access.receivers(tx.app(), topic, original.tenant(), headers).stream()
            .filter(
                receiver ->
                    Access.ofKey(tx.app(), receiver.ownerId()).mayReceiveCopiesOf(publisherId))
            .toList();
    StoredMessage copy =
        new StoredMessage(
            tx.newId(),
            original.appId(),
            topic,
            receivers.isEmpty() ? MessageState.UNROUTED : MessageState.ROUTED,
            StoredMessage.Origin.DEAD_LETTER,
            tx.now(),
            tx.now(),
            publisher.caller().keyId(),
            publisher.caller().name(),
            original.fromClient(),
            original.contentType(),
            original.size(),
            original.tenant(),
            null,
            null,
            null,
            headers,
            original.traceparent(),
            original.wireSize());
    tx.messages().addCopy(copy, original.id());
    tx.countPublished();
    Routing.route(tx, copy, null, receivers);
    Finished dead = death.dead();
    if (receivers.stream().anyMatch(this::isSureToConsume)
        && !death.holdsKey()
        && dead.equals(tx.finished().get(dead.key()))) {
      tx.finished().set(dead.key(), dead.unpinned());
    }
  }

  /** A filter may still drop the copy, and the dead letter must then keep its message. */
  private boolean isSureToConsume(SubscriptionRow receiver) {
    return receiver.consumes() && !Pipeline.of(tx.app(), receiver).filters();
  }

  private static Map<String, String> headers(DeferredWork.Death death, StoredMessage original) {
    Map<String, String> facts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    facts.put(
        StoredMessage.DEAD_REASON,
        requireNonNull(death.dead().deadReason()).name().toLowerCase(Locale.ROOT));
    facts.put(StoredMessage.DEAD_SUBSCRIPTION, death.subscription().name());
    facts.put(StoredMessage.DEAD_TOPIC, original.topic());
    facts.put(StoredMessage.DEAD_ID, Long.toString(original.id()));
    Map<String, String> headers = new LinkedHashMap<>(original.headers());
    headers.keySet().removeIf(facts::containsKey);
    headers.putAll(facts);
    return headers;
  }
}
