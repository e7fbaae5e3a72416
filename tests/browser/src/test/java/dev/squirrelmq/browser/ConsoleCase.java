package dev.squirrelmq.browser;

import static dev.squirrelmq.testbed.Api.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.assertions.LocatorAssertions;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;

/** Gives each test an app of its own on one shared node, a receiver, and browser tabs. */
@Tag("browser")
abstract class ConsoleCase {
  static final NodeProcess NODE = NodeProcess.builder().start();

  final Api api = NODE.newApp();
  final Receiver receiver = Receiver.start();
  private final List<Tab> tabs = new ArrayList<>();

  @AfterEach
  void closeTabs() {
    receiver.close();
    tabs.forEach(Tab::close);
  }

  static LocatorAssertions expect(Locator locator) {
    return PlaywrightAssertions.assertThat(locator);
  }

  /** An English desktop, in a time zone that would show any mix-up with UTC. */
  static Browser.NewContextOptions desktop() {
    return new Browser.NewContextOptions()
        .setLocale("en-US")
        .setTimezoneId("Asia/Shanghai")
        .setViewportSize(1280, 800);
  }

  Tab newTab(String url, Browser.NewContextOptions options) {
    var tab = new Tab(url, options);
    tabs.add(tab);
    return tab;
  }

  /** A tab in which the admin has signed in, at a place in this test's app. */
  Tab open(String place) {
    return openAs(NODE.adminToken(), inApp(place));
  }

  Tab openAs(String token, String place) {
    Tab tab = newTab(NODE.url(), desktop());
    tab.visit(place);
    tab.signIn(token);
    expect(tab.role(AriaRole.NAVIGATION, "Pages")).isVisible();
    return tab;
  }

  String inApp(String place) {
    return place + "?app=" + api.appName();
  }

  /** Makes a key, and returns its token. */
  String key(String name, String settings) {
    return api.put("/v1/keys/" + name, json(settings)).ok().path("token").asText();
  }

  void pullSubscription(String name, String pattern) {
    api.put("/v1/subscriptions/" + name, json("{topics: ['%s'], target: {type: 'pull'}}", pattern))
        .expect(201);
  }

  /** Subscribes the receiver, with one attempt for each delivery. */
  void pushSubscription(String name, String pattern) {
    api.put(
            "/v1/subscriptions/" + name,
            json(
                "{topics: ['%s'], target: {type: 'http', url: '%s'}, retry: {maxAttempts: 1}}",
                pattern, receiver.url()))
        .expect(201);
  }

  /** Publishes an envelope in relaxed JSON, and returns the message's id. */
  String publish(String envelope) {
    return api.post("/v1/messages", json(envelope)).ok().path("id").asText();
  }

  void publishMany(int count, String envelope) {
    api.post("/v1/messages", Collections.nCopies(count, json(envelope))).expect(202);
  }

  /** A tab like that of {@link #open}, which reaches the node through a proxy. */
  Tab openThrough(TcpProxy proxy, String place) {
    Tab tab = newTab(proxy.url(), desktop());
    tab.visit(inApp(place));
    tab.signIn(NODE.adminToken());
    expect(tab.role(AriaRole.NAVIGATION, "Pages")).isVisible();
    return tab;
  }

  JsonNode subscription(String name) {
    return api.get("/v1/subscriptions/" + name).ok();
  }

  JsonNode trace(String id) {
    return api.get("/v1/messages/" + id).ok();
  }

  void awaitStat(String name, String stat, int count) {
    Wait.until(() -> subscription(name).path("stats"), stats -> stats.path(stat).asInt() == count);
  }

  /** Makes a dead letter with this error in a pull subscription that has nothing else pending. */
  String deadLetter(String name, String topic, String error) {
    String id =
        api.post("/v1/messages", Map.of("topic", topic, "body", "")).ok().path("id").asText();
    String path = "/v1/subscriptions/" + name;
    String receipt =
        api.post(path + "/pull", json("{wait: '60s'}")).ok().at("/deliveries/0/receipt").asText();
    api.post(path + "/reject", Map.of("receipts", List.of(receipt), "error", error)).expect(200);
    return id;
  }
}
