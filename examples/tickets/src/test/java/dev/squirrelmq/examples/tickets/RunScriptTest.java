package dev.squirrelmq.examples.tickets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.Project;
import org.junit.jupiter.api.Test;

class RunScriptTest {
  @Test
  void theUnpaidSeatReturnsToThePool() {
    ProcessBuilder run = new ProcessBuilder(Project.path("examples/tickets/run").toString());
    run.environment().put("SKIP_BUILD", "1");

    assertThat(ChildProcess.run(run))
        .containsSubsequence("-> \"PAID\"", "-> \"CLOSED\"", "[\"12B\"");
  }
}
