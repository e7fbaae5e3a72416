package dev.squirrelmq.examples.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.Project;
import org.junit.jupiter.api.Test;

class RunScriptTest {
  @Test
  void threeProcessesAndOneGiveTheSameResult() {
    ProcessBuilder run = new ProcessBuilder(Project.path("examples/shop/run").toString());
    run.environment().put("SKIP_BUILD", "1");

    assertThat(ChildProcess.run(run).lines())
        .filteredOn(line -> line.startsWith("GET"))
        .map(line -> line.substring(line.indexOf("-> ") + 3))
        .containsExactly(
            "150", "{\"order.add\":2,\"order.del\":1}", "150", "{\"order.add\":2,\"order.del\":1}");
  }
}
