package dev.squirrelmq.engine.spi.connector;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Published;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** Stands in for the engine: it keeps what a broker hands it, and can be slow or refuse. */
public final class RecordingHost implements ConnectorHost {
  public static final int MAX_BODY_SIZE = 1024 * 1024;

  private final String installation = UUID.randomUUID().toString();
  private final List<Envelope> published = new CopyOnWriteArrayList<>();
  private final List<String> returned = new CopyOnWriteArrayList<>();
  private final List<String> resent = new CopyOnWriteArrayList<>();
  private final List<Duration> resentAges = new CopyOnWriteArrayList<>();
  private final Set<String> idempotencyKeys = ConcurrentHashMap.newKeySet();
  private volatile Function<Envelope, CompletableFuture<Void>> store = envelope -> stored();

  public static CompletableFuture<Void> stored() {
    return CompletableFuture.completedFuture(null);
  }

  /** Each publish is kept only if and when the future that this gives for it completes. */
  public void storeWith(Function<Envelope, CompletableFuture<Void>> replacement) {
    store = replacement;
  }

  /** What is durable, without duplicates by idempotency key. */
  public List<Envelope> published() {
    return published;
  }

  public List<String> bodies() {
    return published.stream().map(envelope -> envelope.body().asText()).toList();
  }

  public List<String> returnedReceipts() {
    return returned;
  }

  public List<String> resentSubscriptions() {
    return resent;
  }

  public List<Duration> resentAges() {
    return resentAges;
  }

  @Override
  public CompletableFuture<Published> publish(String app, String publisher, Envelope envelope) {
    return store.apply(envelope).thenApply(durable -> keep(envelope));
  }

  @Override
  public CompletableFuture<Published> publish(String app, String publisher, Inbound message) {
    return publish(app, publisher, withHeaders(message));
  }

  @Override
  public CompletableFuture<List<Published>> publishAll(
      String app, String publisher, List<Inbound> messages) {
    List<Envelope> envelopes = messages.stream().map(RecordingHost::withHeaders).toList();
    return CompletableFuture.allOf(
            envelopes.stream().map(store).toArray(CompletableFuture<?>[]::new))
        .thenApply(durable -> envelopes.stream().map(this::keep).toList());
  }

  /** Refusals are for people to read, and no rule of a connector depends on them. */
  @Override
  public void refused(String app, String source, SquirrelException cause) {}

  @Override
  public CompletableFuture<Void> returned(String app, String receipt, String error) {
    returned.add(receipt);
    return stored();
  }

  @Override
  public CompletableFuture<Void> resend(String app, String subscription, Duration age) {
    resent.add(subscription);
    resentAges.add(age);
    return stored();
  }

  @Override
  public CompletableFuture<Void> undone(String app, Source former) {
    return stored();
  }

  @Override
  public String installation() {
    return installation;
  }

  @Override
  public int maxBodySize() {
    return MAX_BODY_SIZE;
  }

  private static Envelope withHeaders(Inbound message) {
    return message.envelope().toBuilder().headers(message.headers()).build();
  }

  private synchronized Published keep(Envelope envelope) {
    String key = envelope.idempotencyKey();
    boolean duplicate = key != null && !idempotencyKeys.add(key);
    if (!duplicate) {
      published.add(envelope);
    }
    return new Published("1", MessageState.ROUTED, Instant.EPOCH, 1, duplicate);
  }
}
