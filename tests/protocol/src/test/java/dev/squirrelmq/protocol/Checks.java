package dev.squirrelmq.protocol;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Api;
import java.util.Map;
import java.util.stream.Stream;

/** What every refusal must look like. */
final class Checks {
  private Checks() {}

  static void assertProblem(Api.Reply reply, int status, String... inDetail) {
    assertProblem(
        new RawConnection.Answer(
            reply.expect(status).status(),
            Map.of("content-type", reply.header("Content-Type")),
            reply.text()),
        status,
        inDetail);
  }

  static void assertProblem(RawConnection.Answer answer, int status, String... inDetail) {
    assertThat(answer.status()).as(answer.body()).isEqualTo(status);
    assertThat(answer.headers()).containsEntry("content-type", "application/problem+json");
    JsonNode problem = json(answer.body());
    assertThat(problem.get("status").intValue()).isEqualTo(status);
    assertThat(problem.get("code").textValue()).matches("[a-z]+(-[a-z]+)*");
    String detail = problem.get("detail").textValue();
    assertThat(detail).isNotBlank().doesNotContain("java.", "Exception", "fasterxml");
    Stream.of(inDetail).forEach(part -> assertThat(detail).contains(part));
  }
}
