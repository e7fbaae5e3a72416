package dev.squirrelmq.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Message;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.connector.Outbound;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import javax.net.ServerSocketFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** A pusher, and receivers that are closed after each test. */
abstract class PushFixture {
  static final String SECRET = secret("one secret of twenty-four bytes or more");
  static final String OK = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n";
  static final Instant PUBLISHED_AT = Instant.parse("2030-01-02T03:04:05Z");
  static final Message MESSAGE = message(Body.json("{\"order\":1}"), Map.of());
  static final Outcome DELIVERED = new Outcome.Delivered(200);

  /** Longer than a test waits, so that an outcome that needs the timeout fails the test. */
  static final Duration NEVER = Duration.ofMinutes(10);

  static final Duration PATIENCE = Duration.ofSeconds(60);

  static Vertx vertx;
  static HttpPusher pusher;
  private final List<AutoCloseable> opened = new ArrayList<>();

  @BeforeAll
  static void startVertx() {
    vertx = Vertx.vertx();
    pusher = new HttpPusher(vertx, null);
  }

  @AfterAll
  static void stopVertx() {
    vertx.close().await();
  }

  @AfterEach
  void closeOpened() throws Exception {
    for (AutoCloseable resource : opened) {
      resource.close();
    }
  }

  static String secret(String key) {
    return "whsec_" + Base64.getEncoder().encodeToString(key.getBytes(UTF_8));
  }

  static Message message(Body body, Map<String, String> headers) {
    return new Message("42", "order.add", body, PUBLISHED_AT, "shop", null, null, headers, null);
  }

  static String reply(int status, String headers, String body) {
    return "HTTP/1.1 %d Whatever\r\n%sContent-Length: %d\r\n\r\n%s"
        .formatted(status, headers, body.getBytes(UTF_8).length, body);
  }

  static TargetSettings.Http http(String url, Duration timeout) {
    return new TargetSettings.Http(url, null, timeout, null, null);
  }

  static Endpoint endpoint(TargetSettings.Http target, boolean privateAddresses) {
    return new Endpoint(
        "store", "credit", target, 32, privateAddresses, false, () -> List.of(SECRET));
  }

  static Outcome push(Target target, Message message) {
    return outcome(send(target, message));
  }

  static CompletionStage<Outcome> send(Target target, Message message) {
    return target.send(List.of(new Outbound(new Delivery("receipt", 3, message), null))).get(0);
  }

  static Outcome outcome(CompletionStage<Outcome> attempt) {
    return attempt.toCompletableFuture().orTimeout(60, TimeUnit.SECONDS).join();
  }

  <T extends AutoCloseable> T closing(T resource) {
    opened.add(resource);
    return resource;
  }

  RawReceiver receiver(RawReceiver.Script script) throws IOException {
    return closing(new RawReceiver(ServerSocketFactory.getDefault(), script));
  }

  RawReceiver answering(String reply) throws IOException {
    return receiver(
        request -> {
          request.readBody();
          request.write(reply);
        });
  }

  Target open(TargetSettings.Http target) {
    return closing(pusher.open(endpoint(target, true)));
  }

  Target open(RawReceiver receiver) {
    return open(http(receiver.url(), NEVER));
  }
}
