package dev.squirrelmq.push;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Message;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.connector.Target;
import io.cloudevents.CloudEvent;
import io.cloudevents.http.HttpMessageFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URLDecoder;
import java.net.http.HttpHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RequestTest extends PushFixture {
  private record Seen(String line, Map<String, String> headers, Body content) {
    byte[] body() {
      return content.bytes();
    }
  }

  private final BlockingQueue<Seen> seen = new LinkedBlockingQueue<>();
  private RawReceiver receiver;

  @BeforeEach
  void startReceiver() throws IOException {
    receiver =
        receiver(
            request -> {
              seen.add(
                  new Seen(
                      request.line(), request.headers(), Body.of(request.readBody(), Body.BINARY)));
              request.write(OK);
            });
  }

  @Test
  void theLoggingContextIsLeftOutOfARequestForAPublicAddress() throws IOException {
    TargetSettings.Http target = http("http://receiver.example/hook", NEVER);
    PushRequests requests =
        new PushRequests(endpoint(target, true), PushUrl.parse("target.url", target.url()));
    Delivery delivery =
        new Delivery(
            "", 1, message(Body.text("x"), Map.of("Squirrel.MDC", "user=ann", "region", "north")));

    // Only the requests are made; nothing is sent.
    InetAddress loopback = InetAddress.getLoopbackAddress();
    var outside = requests.of(delivery, new Route.Direct(loopback, false), null).headers();
    var inside = requests.of(delivery, new Route.Direct(loopback, true), null).headers();

    assertThat(outside.names())
        .contains("Squirrel-Header-region")
        .doesNotContain("Squirrel-Header-Squirrel.MDC", "Squirrel-Headers");
    assertThat(inside.get("Squirrel-Header-squirrel.mdc")).isEqualTo("user=ann");
  }

  @Test
  void carriesTheBytesAndAllThatIsKnownOfTheMessage() {
    byte[] bytes = new byte[300_000];
    new Random(1).nextBytes(bytes);
    String trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    Body body = Body.of(bytes, "image/png");
    Message message =
        new Message(
            "42", "a.b", body, PUBLISHED_AT, "shop", "acme", "o-1", Map.of("Region", "n"), trace);
    TargetSettings.Http target =
        TargetSettings.http(receiver.url() + "/é?a=b%20c#part")
            .withHeaders(Map.of("Authorization", "Bearer 100%", "user-agent", "mine"));

    Seen request = see(open(target), message);

    assertThat(request.line()).isEqualTo("POST /hook/%C3%A9?a=b%20c HTTP/1.1");
    assertThat(request.body()).isEqualTo(bytes);
    assertThat(request.headers())
        .containsEntry("Host", "127.0.0.1:" + receiver.port())
        .containsEntry("Content-Type", "image/png")
        .containsEntry("webhook-id", "42")
        .containsEntry("Squirrel-Topic", "a.b")
        .containsEntry("Squirrel-Subscription", "credit")
        .containsEntry("Squirrel-Attempt", "3")
        .containsEntry("Squirrel-Publisher", "shop")
        .containsEntry("Squirrel-Tenant", "acme")
        .containsEntry("Squirrel-Order-Key", "o-1")
        .containsEntry("Squirrel-Header-Region", "n")
        .containsEntry("traceparent", trace)
        .containsEntry("Authorization", "Bearer 100%")
        .containsEntry("User-Agent", "mine")
        .doesNotContainKeys("Transfer-Encoding", "ce-id");
  }

  @Test
  void anyTextStaysInsideItsHeader() {
    Map<String, String> headers =
        Map.of("a", "x\r\nInjected: 1", "b", " 50% + 税 ", "c", "", "long", "界".repeat(5400));
    Body body = Body.of(new byte[0], "text/x-é; name=\"订单\"");

    Seen request = see(open(receiver), message(body, headers));

    assertThat(request.headers())
        .containsEntry("Squirrel-Header-a", "x%0D%0AInjected: 1")
        .containsEntry("Squirrel-Header-b", "%2050%25 + %E7%A8%8E%20")
        .containsEntry("Squirrel-Header-c", "")
        .containsEntry("Content-Length", "0")
        .doesNotContainKeys("Injected", "Squirrel-Tenant");
    assertThat(URLDecoder.decode(request.headers().get("Squirrel-Header-long"), UTF_8))
        .isEqualTo(headers.get("long"));
    assertThat(new String(request.headers().get("Content-Type").getBytes(ISO_8859_1), UTF_8))
        .isEqualTo(body.contentType());
  }

  @Test
  void headersThatAProxyWouldDropAreRepeatedInOneThatItKeeps() {
    Map<String, String> headers = new TreeMap<>(Map.of("a", "1", "order_id", "7,税=x", "订 单", ""));

    assertThat(see(open(receiver), message(Body.text("x"), headers)).headers())
        .containsEntry("Squirrel-Header-order_id", "7,%E7%A8%8E=x")
        .containsEntry("Squirrel-Header-%E8%AE%A2%20%E5%8D%95", "")
        .containsEntry("Squirrel-Headers", "order_id=7%2C%E7%A8%8E=x,%E8%AE%A2%20%E5%8D%95=");
  }

  @Test
  void theCopiesGiveWayBeforeAPushOutgrowsTomcatsLimit() {
    String half = "x".repeat(4096);
    Map<String, String> headers = new TreeMap<>(Map.of("a_b", half, "squirrel.mdc", "a=b"));
    Target target = open(receiver);

    assertThat(see(target, message(Body.text("x"), headers)).headers())
        .containsEntry("Squirrel-Header-a_b", half)
        .containsEntry("Squirrel-Headers", "a_b,squirrel.mdc=a=b");
    assertThat(see(target, message(Body.text("x"), Map.of("squirrel.mdc", half))).headers())
        .containsEntry("Squirrel-Headers", "squirrel.mdc=" + half)
        .doesNotContainKey("Squirrel-Header-squirrel.mdc");
  }

  @Test
  void aTraceStateGoesOnlyWithItsParentAndOnlyIfItIsOneLine() {
    String parent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    Target target = open(receiver);
    BiFunction<String, String, Map<String, String>> pushed =
        (traceparent, state) ->
            see(
                    target,
                    new Message(
                        "42",
                        "a",
                        Body.text("x"),
                        PUBLISHED_AT,
                        "shop",
                        null,
                        null,
                        Map.of("tracestate", state),
                        traceparent))
                .headers();

    assertThat(pushed.apply(parent, "a=50%, b=2")).containsEntry("tracestate", "a=50%, b=2");
    assertThat(pushed.apply(null, "a=1")).doesNotContainKey("tracestate");
    assertThat(pushed.apply(parent, "a=1\r\nb: 2")).doesNotContainKeys("tracestate", "b");
  }

  @Test
  void theOfficialLibraryAcceptsEachSecretInUseAndNoOther() throws Exception {
    String next = secret("the secret after a rotation, as long");
    AtomicReference<List<String>> secrets = new AtomicReference<>(List.of(next, SECRET));
    Target target =
        closing(
            pusher.open(
                new Endpoint("a", "s", http(receiver.url(), NEVER), 1, true, false, secrets::get)));
    Message message = message(Body.text("größe 订单"), Map.of());

    Seen duringGrace = see(target, message);
    secrets.set(List.of(next));
    Seen afterGrace = see(target, message);

    verify(duringGrace, SECRET);
    verify(duringGrace, next);
    verify(afterGrace, next);
    assertThatThrownBy(() -> verify(afterGrace, SECRET))
        .isInstanceOf(WebhookVerificationException.class);
  }

  @Test
  void theCloudEventsSdkReadsAPlainMessage() {
    CloudEvent event = event(seeAsCloudEvent(MESSAGE));

    assertThat(event.getId()).isEqualTo("42");
    assertThat(event.getType()).isEqualTo("order.add");
    assertThat(event.getSource()).hasToString("/squirrel/store");
    assertThat(event.getTime().toInstant()).isEqualTo(PUBLISHED_AT);
    assertThat(event.getDataContentType()).isEqualTo(Body.JSON);
    assertThat(event.getData().toBytes()).isEqualTo(MESSAGE.body().bytes());
  }

  @Test
  void aMessageThatCameAsAnEventKeepsItsAttributes() {
    Map<String, String> attributes =
        Map.of(
            "CE-ID", "e-1",
            "ce-source", "urn:shop",
            "ce-subject", "\"5 €\"",
            "ce-region", "north",
            "ce-datacontenttype", "text/other");

    Seen request = seeAsCloudEvent(message(Body.text("x"), attributes));

    CloudEvent event = event(request);
    assertThat(event.getId()).isEqualTo("e-1");
    assertThat(event.getSource()).hasToString("urn:shop");
    assertThat(event.getExtension("region")).isEqualTo("north");
    assertThat(request.headers())
        .containsEntry("ce-subject", "%225%20%E2%82%AC%22")
        .doesNotContainKeys("ce-datacontenttype", "ce-time");
  }

  private Seen see(Target target, Message message) {
    assertThat(push(target, message)).isEqualTo(DELIVERED);
    return seen.remove();
  }

  private Seen seeAsCloudEvent(Message message) {
    TargetSettings.Format format = TargetSettings.Format.CLOUDEVENTS;
    return see(open(new TargetSettings.Http(receiver.url(), null, NEVER, format, null)), message);
  }

  private static CloudEvent event(Seen request) {
    return HttpMessageFactory.createReader(request.headers(), request.body()).toEvent();
  }

  private static void verify(Seen request, String secret) throws Exception {
    Map<String, List<String>> headers = new HashMap<>();
    request.headers().forEach((name, value) -> headers.put(name, List.of(value)));
    new Webhook(secret)
        .verify(new String(request.body(), UTF_8), HttpHeaders.of(headers, (name, value) -> true));
  }
}
