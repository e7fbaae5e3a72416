package dev.squirrelmq.test;

import dev.squirrelmq.Body;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Durations;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Key;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.Published;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.outbox.Parked;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.springframework.beans.factory.BeanFactory;

/**
 * Sends messages to the application of an {@link AutoConfigureSquirrel} test, and asserts what it
 * has published and handled since the test method began.
 *
 * <p>A publish counts once its transaction has committed. In a {@code @Transactional} test it also
 * counts while the test's own transaction holds it, unless that is marked for rollback.
 */
public final class SquirrelProbe {
  static final String BEAN = "squirrelProbe";
  private static final String OWN_KEY = "test";
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration POLL_PAUSE = Duration.ofMillis(20);

  private final TestMessages messages;
  private final BeanFactory beans;
  private final UncommittedCalls uncommitted;
  private final Squirrel otherService;
  private volatile Duration timeout = DEFAULT_TIMEOUT;

  SquirrelProbe(TestNode node, BeanFactory beans, UncommittedCalls uncommitted) {
    this.messages = new TestMessages(node, beans);
    this.beans = beans;
    this.uncommitted = uncommitted;
    Key key = node.squirrel().keys().put(OWN_KEY, Key.Settings.owner());
    this.otherService = node.as(Objects.requireNonNull(key.token()));
  }

  /** Sets how long this test's assertions wait; 30 seconds by default. */
  public SquirrelProbe within(Duration timeout) {
    this.timeout = timeout;
    return this;
  }

  /** Publishes as another service would: at once, and without counting as the application's. */
  public Published send(String topic, Object payload) {
    return send(topic, payload, message -> {});
  }

  public Published send(String topic, Object payload, Consumer<Envelope.Builder> options) {
    Body body = payload instanceof Body given ? given : codec().encode(payload);
    return otherService.publish(topic, body, options);
  }

  /** What the application has published so far, oldest first. */
  public List<Envelope> published() {
    awaitOutbox();
    List<Envelope> published = new ArrayList<>();
    for (Trace trace : messages.traces()) {
      if (!trace.publishedBy().equals(OWN_KEY)) {
        published.add(messages.envelope(trace));
      }
    }
    published.addAll(uncommitted.envelopes());
    return published;
  }

  /** Waits for a message to exactly this topic, and returns the latest. */
  public Envelope assertPublished(String topic) {
    List<Envelope> all = poll(this::published, now -> !to(topic, now).isEmpty());
    List<Envelope> found = to(topic, all);
    if (found.isEmpty()) {
      throw timedOut("Nothing was published to " + topic, "Published: " + topics(all));
    }
    return found.get(found.size() - 1);
  }

  /** The same, returning the message's payload. */
  public <T> T assertPublished(String topic, Class<T> payloadType) {
    return payloadType.cast(codec().decode(assertPublished(topic).body(), payloadType));
  }

  /** Lets running listeners finish first, since they may yet publish. */
  public void assertNotPublished(String topic) {
    awaitRest();
    requireNone(to(topic, published()));
  }

  public void assertNothingPublished() {
    awaitRest();
    requireNone(published());
  }

  /**
   * Waits until a subscription has had a message in this test, and has handled all that are due.
   * Fails if one is dead. What a {@code @Transactional} test has published is sent first.
   */
  public void awaitListener(String subscription) {
    flush();
    Progress progress = poll(() -> progress(subscription), Progress::isOver);
    for (Trace.Leg leg : progress.legs()) {
      if (leg.state() == DeliveryState.DEAD) {
        throw new AssertionError(subscription + " gave up on a message. " + progress.errors());
      }
    }
    if (!progress.isOver()) {
      throw progress.legs().isEmpty()
          ? timedOut(subscription + " got no message", "Published: " + topics(published()))
          : timedOut(subscription + " did not finish", progress.errors());
    }
  }

  /** Brings every call that the application has made so far to the node. */
  void flush() {
    awaitOutbox();
    uncommitted.send();
  }

  /** Begins a test, after waiting for the previous test's listeners to finish. */
  void reset() {
    timeout = DEFAULT_TIMEOUT;
    uncommitted.beginTest();
    messages.discardParked();
    awaitRest();
    messages.discardParked();
    messages.forget();
  }

  /** A subscription's deliveries in this test, and whether a due message is yet to be routed. */
  private record Progress(List<Trace.Leg> legs, boolean routing) {
    boolean isOver() {
      return !routing
          && !legs.isEmpty()
          && legs.stream().noneMatch(leg -> leg.state() == DeliveryState.PENDING);
    }

    String errors() {
      return "Errors: "
          + legs.stream()
              .flatMap(leg -> leg.attempts().stream())
              .map(Trace.Attempt::error)
              .filter(Objects::nonNull)
              .distinct()
              .toList();
    }
  }

  private Progress progress(String subscription) {
    awaitOutbox();
    // A broadcast listener's subscription has a random suffix.
    Predicate<String> named =
        Pattern.compile(Pattern.quote(subscription) + "(\\.\\p{XDigit}{16})?").asMatchPredicate();
    List<Trace> traces = messages.traces();
    return new Progress(
        traces.stream()
            .flatMap(trace -> trace.deliveries().stream())
            .filter(leg -> named.test(leg.subscription()))
            .toList(),
        traces.stream().anyMatch(messages::isAboutToBeRouted));
  }

  private void awaitOutbox() {
    if (!poll(messages::isRelayed, relayed -> relayed)) {
      throw timedOut("The outbox was not relayed", "Its log may say why");
    }
  }

  /** A listener that stays busy fails only a test that awaits it. */
  private void awaitRest() {
    poll(messages::isAtRest, atRest -> atRest);
  }

  /** Reads until a value passes the test or the timeout ends, and returns the last value. */
  private <T> T poll(Supplier<T> read, Predicate<T> enough) {
    long deadline = System.nanoTime() + timeout.toNanos();
    T value = read.get();
    while (!enough.test(value) && deadline - System.nanoTime() > 0) {
      LockSupport.parkNanos(POLL_PAUSE.toNanos());
      value = read.get();
    }
    return value;
  }

  private AssertionError timedOut(String problem, String facts) {
    List<Parked> parked = messages.parked();
    return new AssertionError(
        "%s within %s. %s%s"
            .formatted(
                problem,
                Durations.format(timeout),
                facts,
                parked.isEmpty() ? "" : ". Parked in the outbox: " + parked));
  }

  private PayloadCodec codec() {
    return beans.getBean(PayloadCodec.class);
  }

  private static void requireNone(List<Envelope> found) {
    if (!found.isEmpty()) {
      throw new AssertionError("Expected no message, but these were published: " + topics(found));
    }
  }

  private static List<Envelope> to(String topic, List<Envelope> envelopes) {
    return envelopes.stream().filter(envelope -> envelope.topic().equals(topic)).toList();
  }

  private static List<String> topics(List<Envelope> envelopes) {
    return envelopes.stream().map(Envelope::topic).toList();
  }
}
