package dev.squirrelmq.engine.rules;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Limits;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.spi.store.Finished;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Publishes copies of dead deliveries to their subscription's {@code deadLetterTopic}. */
final class DeadLetters implements AppTransaction.Deferred {
  private final AppTransaction tx;
  private final List<Death> deaths = new ArrayList<>();

  private long bytes;

  private DeadLetters(AppTransaction tx) {
    this.tx = tx;
  }

  static DeadLetters of(AppTransaction tx) {
    return tx.part(DeadLetters.class, DeadLetters::new);
  }

  /** Whether this transaction has copied as much as one should. */
  boolean isFull() {
    return bytes >= Limits.BATCH_BYTES;
  }

  void forward(SubscriptionRow subscription, Finished dead, boolean holdsKey) {
    bytes += dead.weight();
    deaths.add(new Death(subscription, dead, holdsKey));
  }

  @Override
  public boolean finish() {
    if (deaths.isEmpty()) {
      return false;
    }
    List<Death> batch = List.copyOf(deaths);
    deaths.clear();
    Map<Long, StoredMessage> originals =
        tx.tables()
            .messages()
            .byId(batch.stream().map(death -> death.dead().key().messageId()).distinct().toList());
    for (Death death : batch) {
      StoredMessage original = originals.get(death.dead().key().messageId());
      if (original != null && original.origin() != StoredMessage.Origin.DEAD_LETTER) {
        publishCopy(death, original);
      }
    }
    return true;
  }

  private void publishCopy(Death death, StoredMessage original) {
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
    List<SubscriptionRow> receivers = Access.receivers(tx.app(), topic, original.tenant(), headers);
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
    Routing.of(tx).route(copy, null, receivers);
    Finished dead = death.dead();
    if (receivers.stream().anyMatch(SubscriptionRow::consumes)
        && !death.holdsKey()
        && dead.equals(tx.finished().get(dead.key()))) {
      tx.finished().set(dead.key(), dead.unpinned());
    }
  }

  private static Map<String, String> headers(Death death, StoredMessage original) {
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

  private record Death(SubscriptionRow subscription, Finished dead, boolean holdsKey) {}
}
