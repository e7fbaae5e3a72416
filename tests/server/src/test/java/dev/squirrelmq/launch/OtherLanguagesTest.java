package dev.squirrelmq.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Project;
import dev.squirrelmq.testbed.Wait;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the programs in examples/other-languages. */
@Tag("servers")
class OtherLanguagesTest {
  private static NodeProcess node;

  @BeforeAll
  static void startNode() {
    node = NodeProcess.builder().start();
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @ParameterizedTest
  @CsvSource({"python3, consumer.py", "node, consumer.js"})
  void aConsumerAcknowledgesWhatItHandlesAndGivesBackWhatFails(String language, String file) {
    node.admin()
        .put(
            "/v1/subscriptions/" + language,
            Api.json("{topics: ['%s'], target: {type: 'pull'}, retry: {maxAttempts: 1}}", language))
        .expect(201);
    node.admin().post("/v1/topics/" + language + "/messages", "no JSON").expect(202);
    node.admin().post("/v1/topics/" + language + "/messages", "[4711]").expect(202);

    try (ChildProcess consumer = ChildProcess.start(example(language, file, language))) {
      consumer.await("it handled a message", () -> consumer.output().contains("[4711]"));
      JsonNode stats = Wait.until(() -> stats(language), now -> now.get("pending").asInt() == 0);

      assertThat(stats.get("delivered").asInt()).isOne();
      assertThat(stats.get("dead").asInt()).isOne();
    }
  }

  @Test
  void aClientFromTheOpenApiDescriptionPublishesPullsAndAcknowledges() {
    assertThat(Launch.exits(0, example("npm", "run", "typed-client")))
        .contains("typed.hello {\"order\":1}");
    assertThat(stats("typed").get("delivered").asInt()).isOne();
  }

  private static JsonNode stats(String subscription) {
    return node.admin().get("/v1/subscriptions/" + subscription).ok().get("stats");
  }

  private static ProcessBuilder example(String program, String... arguments) {
    ProcessBuilder builder =
        Launch.program(program, Project.path("examples/other-languages"), arguments);
    builder.environment().put("SQUIRREL_URL", node.url());
    builder.environment().put("SQUIRREL_TOKEN", node.adminToken());
    builder.environment().put("npm_config_update_notifier", "false");
    return builder;
  }
}
