package dev.squirrelmq.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.NodeProcess;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which port a node takes. */
class PortTest {
  @Test
  void portZeroIsAFreeOneThatAllEventLoopsShare() {
    try (NodeProcess node =
        NodeProcess.builder()
            .setting("squirrel.port", 0)
            .jvmOptions("-XX:ActiveProcessorCount=8")
            .start()) {
      Matcher address = Pattern.compile("listening on (\\S+)").matcher(node.log());
      assertThat(address.find()).isTrue();
      Api admin = node.admin().at(address.group(1));

      List<CompletableFuture<Api.Reply>> publishes =
          IntStream.range(0, 32).mapToObj(n -> admin.sendAsync("POST", OnANode.RAW, "{}")).toList();
      publishes.forEach(publish -> publish.join().expect(202));
    }
  }

  @Test
  void aTakenPortStopsTheStartInOneLine() {
    int taken = OnANode.onSqlite().port();
    try (NodeProcess node = NodeProcess.builder().setting("squirrel.port", taken).launch()) {
      assertThat(node.process().awaitExit()).isNotZero();
      assertThat(node.log().strip())
          .hasLineCount(1)
          .containsOnlyOnce("cannot listen on")
          .contains(String.valueOf(taken));
    }
  }
}
