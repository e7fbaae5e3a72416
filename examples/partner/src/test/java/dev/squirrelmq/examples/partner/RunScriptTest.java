package dev.squirrelmq.examples.partner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.Project;
import org.junit.jupiter.api.Test;

class RunScriptTest {
  @Test
  void theModuleGetsThePartnersMessageWithItsTenantAndNoOthers() {
    ProcessBuilder run = new ProcessBuilder(Project.path("examples/partner/run").toString());
    run.environment().put("SKIP_BUILD", "1");

    assertThat(ChildProcess.run(run))
        .containsSubsequence(
            "acme: Accepted",
            "globex: refused",
            "/acme/parcels -> [{\"number\":\"P-1001\",\"place\":\"Rotterdam\"}]",
            "/globex/parcels -> []");
  }
}
