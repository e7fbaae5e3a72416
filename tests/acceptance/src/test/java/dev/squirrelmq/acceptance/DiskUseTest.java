package dev.squirrelmq.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock(Starts.NODE)
class DiskUseTest {
  private static final int ROUND_BYTES = 1000 * 2048;

  @Test
  void underSteadyLoadWithAShortRetentionTheFileStopsGrowing() throws IOException {
    try (NodeProcess node = NodeProcess.builder().setting("squirrel.retention", "1s").start()) {
      Caller app = new Caller(node.admin());
      Subscriber work = app.subscribe("work", "topics: ['a']");
      app.subscribe("stuck", "topics: ['old']");
      String old = app.publish("old", "an old pending message must not hold up the rest");

      for (int round = 0; round < 10; round++) {
        String prefix = round + "-";
        var batch =
            IntStream.range(0, 1000)
                .mapToObj(
                    n ->
                        Caller.envelope("a", "x".repeat(2048))
                            .put("idempotencyKey", prefix + n)
                            .put("orderKey", prefix + n))
                .toList();
        app.api().post("/v1/messages", batch).expect(202);
        work.answer("ack", work.take(1000));
        Wait.until(() -> app.messages("limit=1000").size(), kept -> kept <= 2001);
      }
      Wait.until(() -> app.messages("limit=1000"), List.of(old)::equals);
      node.stop();

      // At most three rounds were kept at a time; all ten would take twice this much.
      assertThat(sizeOf(node.dataDir())).isLessThan(10L * ROUND_BYTES);
    }
  }

  private static long sizeOf(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.mapToLong(file -> file.toFile().length()).sum();
    }
  }
}
