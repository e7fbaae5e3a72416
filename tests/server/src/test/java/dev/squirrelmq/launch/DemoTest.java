package dev.squirrelmq.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  @TempDir Path folder;

  private ProcessBuilder demo(String... args) {
    ProcessBuilder demo = Launch.squirrel(folder, args);
    demo.environment().merge("JAVA_OPTS", " -Djava.io.tmpdir=" + folder, String::concat);
    return demo;
  }

  private static void assertBothStoriesWerePlayed(String output) {
    assertThat(output)
        .containsSubsequence(
            "attempt 1: fails",
            "attempt 2: fails",
            "attempt 3: alice earns 250 points",
            "seat 12B is paid",
            "seat 12A is unpaid, and released",
            "credit: delivered",
            "failure",
            "failure",
            "success")
        .contains(
            "order.add for order 1001, attempt 1: counted",
            "order.del for order 1000, attempt 1: counted",
            "statistics: delivered")
        .doesNotContain("Exception", "ERROR dev.", "WARN ");
  }

  @Test
  void itPlaysBothStoriesAndLeavesNothingBehind() {
    assertBothStoriesWerePlayed(Launch.exits(0, demo("demo")));
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void keptItHasTrafficDeadLettersAndSchedules() throws IOException {
    try (ChildProcess demo = ChildProcess.start(demo("demo", "--keep"))) {
      demo.await("it stayed up", () -> demo.output().contains("Command line:"));
      String tokenFile = demo.output().replaceFirst("(?s).*Admin token: +cat (\\S+).*", "$1");
      Api api = new Api(Launch.url(demo)).token(Files.readString(Path.of(tokenFile)).strip());
      long before = api.get("/v1/overview").ok().get("published").asLong();

      JsonNode later =
          Wait.until(
              () -> api.get("/v1/overview").ok(),
              now -> now.get("published").asLong() > before && now.get("dead").asLong() > 0);

      assertThat(later.get("scheduled").asLong()).isPositive();
      assertThat(demo.end("TERM")).isZero();
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  @Tag("servers")
  void theCreditServiceCanReadARealQueue() {
    String output = Launch.exits(0, demo("demo", "--rabbitmq"));

    assertBothStoriesWerePlayed(output);
    assertThat(output).contains("reads the RabbitMQ queue");
    assertThat(folder).isEmptyDirectory();
  }
}
