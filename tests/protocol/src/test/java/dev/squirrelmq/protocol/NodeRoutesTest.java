package dev.squirrelmq.protocol;

import static dev.squirrelmq.protocol.Checks.assertProblem;
import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.Api;
import org.junit.jupiter.api.Test;

/** What a node says about itself, and to whom. */
class NodeRoutesTest extends OnANode {
  private final Api stranger = new Api(node().url());

  @Test
  void healthNeedsNoToken() {
    stranger.get("/healthz").expect(200);
    assertThat(stranger.get("/readyz").ok())
        .isEqualTo(json("{ready: true, store: 'up', broker: 'embedded'}"));
  }

  @Test
  void metricsAreForTheAdminAndTheMetricsTokenAlone() {
    Api scraper = stranger.token("metrics-token-for-tests");
    String owner = api.put("/v1/keys/owner", json("{role: 'owner'}")).ok().get("token").asText();

    assertThat(scraper.get("/metrics").expect(200).text()).contains("# TYPE squirrel_");
    assertThat(api.get("/metrics").expect(200).header("Content-Type")).startsWith("text/plain");
    assertProblem(stranger.get("/metrics"), 401);
    assertProblem(api.token(owner).get("/metrics"), 403);
    assertProblem(scraper.get("/v1/me"), 401);
  }

  @Test
  void theConsoleIsPublicUnderAStrictPolicy() {
    Api.Reply page = stranger.get("/").expect(200);

    assertThat(page.header("Content-Type")).isEqualTo("text/html; charset=utf-8");
    assertThat(page.header("Content-Security-Policy"))
        .contains("default-src 'self'", "frame-ancestors 'none'")
        .doesNotContain("unsafe");
    stranger.header("If-None-Match", page.header("ETag")).get("/").expect(304);
    assertProblem(stranger.get("/absent.js"), 404);
  }
}
