package dev.squirrelmq.browser;

import static dev.squirrelmq.browser.ConsoleCase.expect;
import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.DocSnippets;
import dev.squirrelmq.testbed.Nginx;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Ports;
import dev.squirrelmq.testbed.Postgres;
import dev.squirrelmq.testbed.TinyProxy;
import dev.squirrelmq.testbed.Wait;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Set;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import no.nav.security.mock.oauth2.http.MockWebServerWrapper;
import no.nav.security.mock.oauth2.http.Ssl;
import no.nav.security.mock.oauth2.token.OAuth2TokenProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Two nodes with the guide's settings. The browser reaches the first behind a path prefix, and that
 * node reaches the provider through a proxy that asks for a password.
 */
@Tag("browser")
class SingleSignOnTest {
  private static final String BUTTON = "Sign in with your company account";
  private static final String CLIENT_SECRET = "the-client-secret";

  /** The provider's own page loads a font from the internet. */
  private static final String LOGIN_PAGE =
      """
      <!doctype html><meta charset="utf-8">
      <form method="post"><input name="username"><input name="claims"><input type="submit"></form>""";

  private static MockOAuth2Server provider;
  private static String providerUrl;
  private static TinyProxy proxy;
  private static Nginx nginx;
  private static Database database;
  private static NodeProcess first;
  private static NodeProcess second;

  private Tab tab;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    Ssl tls = new Ssl();
    provider =
        new MockOAuth2Server(
            new OAuth2Config(
                true,
                Files.writeString(folder.resolve("login.html"), LOGIN_PAGE).toString(),
                null,
                false,
                new OAuth2TokenProvider(),
                Set.of(),
                new MockWebServerWrapper(tls)));
    provider.start(InetAddress.getLoopbackAddress(), 0);
    providerUrl = "https://localhost:" + provider.baseUrl().port();
    proxy = TinyProxy.start();
    int port = Ports.reserve();
    nginx = Nginx.inFrontOf("http://127.0.0.1:" + port);
    database = Postgres.shared().newDatabase();
    Path settings =
        Files.writeString(
            folder.resolve("squirrel.yml"),
            DocSnippets.of("docs/operating/people.md").code("yaml"));
    Path trusted = trustStore(tls, folder.resolve("trusted.p12"));
    first =
        node(settings, trusted)
            .setting("squirrel.port", port)
            .setting("squirrel.push.proxy", proxy.url())
            .launch();
    second = node(settings, trusted).launch();
    first.awaitReady();
    second.awaitReady();
    for (String app : List.of("shop", "billing")) {
      first.admin().put("/v1/apps/" + app, json("{}")).expect(201);
    }
  }

  private static NodeProcess.Builder node(Path settings, Path trusted) {
    return NodeProcess.builder()
        .database(database)
        .environment("SQUIRREL_CONFIG", settings.toString())
        .environment("OIDC_SECRET", CLIENT_SECRET)
        .setting("squirrel.oidc.issuer", providerUrl + "/company")
        .setting("squirrel.oidc.console-url", nginx.url())
        .jvmOptions(
            "-Djavax.net.ssl.trustStore=" + trusted, "-Djavax.net.ssl.trustStorePassword=trusted");
  }

  private static Path trustStore(Ssl tls, Path file) throws Exception {
    KeyStore keys = tls.getSslKeystore().getKeyStore();
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry("provider", keys.getCertificate(keys.aliases().nextElement()));
    try (OutputStream out = Files.newOutputStream(file)) {
      trusted.store(out, "trusted".toCharArray());
    }
    return file;
  }

  @AfterAll
  static void stop() {
    first.close();
    second.close();
    nginx.close();
    proxy.close();
    provider.shutdown();
  }

  @BeforeEach
  void openTab() {
    tab = new Tab(nginx.url(), ConsoleCase.desktop().setIgnoreHTTPSErrors(true));
    tab.mayVisit(providerUrl);
  }

  @AfterEach
  void closeTab() {
    tab.close();
  }

  @Test
  void anOwnerWorksOnEveryNodeUnderTheirOwnNameUntilTheySignOut() {
    tab.visit("subscriptions?app=shop");
    signIn("{email: '李雷@example.com', groups: ['shop-team', 'support', 'chess-club']}");

    expect(tab.title()).hasText("Subscriptions");
    assertThat(tab.page().url()).isEqualTo(nginx.url() + "/#/subscriptions?app=shop");
    assertThat(proxy.requests())
        .isNotEmpty()
        .allMatch(request -> request.startsWith("CONNECT localhost:"));
    expect(tab.page().locator("#app option")).hasText(new String[] {"default", "billing", "shop"});
    String token = token();
    Api shop = new Api(second.url()).token(token).app("shop");
    JsonNode made =
        shop.put("/v1/subscriptions/mine", json("{topics: ['a'], target: {type: 'pull'}}")).ok();
    assertThat(made.get("owner").asText()).isEqualTo("admin");
    String id = shop.post("/v1/messages", json("{topic: 'a', body: 'x'}")).ok().get("id").asText();
    assertThat(shop.get("/v1/messages/" + id).ok().get("publishedBy").asText())
        .isEqualTo("user:李雷@example.com");
    assertThat(
            shop.patch(
                    "/v1/subscriptions/mine",
                    json("{target: {type: 'http', url: '%s'}}", first.url()))
                .status())
        .as("a private target, which only the admin may set")
        .isBetween(400, 403);
    assertThat(shop.get("/v1/audit?name=mine").ok().at("/items/0/actor").asText())
        .isEqualTo("user:李雷@example.com");
    shop.get("/v1/apps").expect(403);
    shop.app("billing").post("/v1/messages", json("{topic: 'a', body: 'x'}")).expect(403);
    assertThat(shop.app("billing").get("/v1/me").ok().at("/permissions/bodies").asText())
        .isEqualTo("false");
    assertThat(tab.page().context().cookies())
        .as("what another site's request would carry")
        .isEmpty();

    tab.press("Sign out");

    expect(tab.role(AriaRole.BUTTON, BUTTON)).isVisible();
    Wait.until(
        () -> new Api(first.url()).token(token).get("/v1/me").status(), status -> status == 401);
    shop.get("/v1/me").expect(401);
    assertThat(first.log() + second.log()).doesNotContain(token, CLIENT_SECRET);
  }

  @Test
  void anAdminManagesAppsUntilTheSessionEnds() {
    tab.visit("access");
    signIn("{preferred_username: 'admin', groups: 'platform'}");

    expect(tab.row("billing")).isVisible();
    assertThat(new Api(second.url()).token(token()).get("/v1/me").ok().get("key").asText())
        .isEqualTo("user:admin");

    Api admin = new Api(second.url()).token(token());
    admin.patch("/v1/apps/billing", json("{maxPending: 9}")).ok();
    assertThat(admin.get("/v1/audit?kind=app").ok().at("/items/0/actor").asText())
        .isEqualTo("user:admin");

    database.execute("UPDATE console_session SET ends_at = 1");

    expect(tab.role(AriaRole.BUTTON, BUTTON)).isVisible();
  }

  @Test
  void aViewerStartsInTheirOnlyAppAndReachesNoOther() {
    tab.visit("");
    signIn("{groups: ['auditors']}");

    expect(tab.page().locator("#app option")).hasText(new String[] {"shop"});
    Api viewer = new Api(second.url()).token(token());
    assertThat(viewer.get("/v1/me").ok().at("/permissions/role").asText()).isEqualTo("viewer");
    viewer.app("default").get("/v1/messages").expect(403);
    viewer.put("/v1/keys/mine", json("{role: 'owner'}")).expect(403);
  }

  @Test
  void onlyTheAdminSignsAPersonOut() {
    tab.visit("subscriptions?app=shop");
    signIn("{email: 'li@example.com', groups: ['shop-team']}");
    expect(tab.title()).hasText("Subscriptions");
    Api person = new Api(second.url()).token(token());
    String sessions = "/auth/sessions?person=li@example.com";

    new Api(second.url()).delete(sessions).expect(401);
    person.delete(sessions).expect(403);
    second.admin().delete("/auth/sessions").expect(400);
    person.get("/v1/me").ok();
    assertThat(first.admin().delete(sessions).ok()).isEqualTo(json("{count: 1}"));

    person.get("/v1/me").expect(401);
    expect(tab.role(AriaRole.BUTTON, BUTTON)).isVisible();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {groups: ['chess-club']}                       | Your account has no role
          {}                                             | Your account has no role
          {groups: ['platform'], aud: 'another-client'}  | ID token is not valid
          {groups: ['platform'], nonce: 'another-tab'}   | ID token is not valid
          """)
  void nobodyElseGetsIn(String claims, String refusal) {
    tab.visit("");
    signIn(claims);

    expect(alert()).containsText(refusal);
    assertThat(token()).isNull();
  }

  @Test
  void anAnswerToASignInThatThisTabDidNotBeginIsIgnored() {
    JsonNode begun = new Api(second.url()).post("/auth/begin").ok();
    assertThat(begun.get("url").asText()).contains("code_challenge_method=S256");

    tab.page().navigate(begun.get("url").asText());
    logInAtTheProvider("{groups: ['platform']}");

    expect(alert()).containsText("did not begin in this tab");
    assertThat(token()).isNull();
  }

  private void signIn(String claims) {
    tab.press(BUTTON);
    logInAtTheProvider(claims);
  }

  private void logInAtTheProvider(String claims) {
    tab.page().locator("[name=username]").fill("somebody");
    tab.page().locator("[name=claims]").fill(json(claims).toString());
    tab.page().locator("[type=submit]").click();
  }

  private Locator alert() {
    return tab.page().getByRole(AriaRole.ALERT);
  }

  private String token() {
    return (String) tab.page().evaluate("localStorage.getItem('squirrel.token')");
  }
}
