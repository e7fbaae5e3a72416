package dev.squirrelmq.bench;

import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a node costs while it does no work, and what Linux says of its process. */
final class Footprint {
  /** The JVM looks once a minute whether it has been idle for one, and then gives memory back. */
  private static final int REST_SECONDS = 125;

  private Footprint() {}

  static void measure(Rig rig) throws InterruptedException {
    start(rig);
    Subject subject = rig.start(rig.node());
    Account app = subject.app();
    subject.meter().warmUp(app.door().single("bench"), app.receiver(rig.wire, "bench"));
    Wait.sleep(rig.options.seconds(REST_SECONDS));
    rig.record(Figure.RESIDENT_AFTER_LOAD, residentMegabytes(subject.node()));
  }

  /** The median of three first starts, each on an empty folder. */
  private static void start(Rig rig) {
    var millis = new double[rig.options.size(3, 1)];
    for (int i = 0; i < millis.length; i++) {
      long start = System.nanoTime();
      try (NodeProcess node = rig.node().launch()) {
        while (node.process().isAlive() && !node.log().contains("listening on")) {
          Wait.sleep(Duration.ofMillis(10));
        }
        millis[i] = (System.nanoTime() - start) / 1e6;
        node.awaitReady();
        node.admin().get("/readyz").expect(200);
        if (i == 0) {
          Wait.sleep(rig.options.seconds(5));
          rig.record(Figure.RESIDENT, residentMegabytes(node));
        }
      }
    }
    Arrays.sort(millis);
    rig.record(Figure.READY, millis[millis.length / 2]);
  }

  private static double residentMegabytes(NodeProcess node) {
    return status(node, "VmRSS") * 1024 / 1e6;
  }

  /** A number from the process's status file. */
  static long status(NodeProcess node, String field) {
    try {
      String status = Files.readString(proc(node).resolve("status"));
      Matcher number = Pattern.compile(field + ":\\s*(\\d+)").matcher(status);
      return Long.parseLong(number.results().findFirst().orElseThrow().group(1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path proc(NodeProcess node) {
    return Path.of("/proc", Long.toString(node.process().pid()));
  }

  /** Records the share of a core that a node takes once its work has ended. */
  static void idleCpu(Rig rig, Meter meter, Figure figure) throws InterruptedException {
    Wait.sleep(rig.options.seconds(3));
    meter.record(
        figure,
        () -> {
          Duration before = meter.cpu();
          Duration idle = rig.options.seconds(10);
          Wait.sleep(idle);
          return 100.0 * meter.cpu().minus(before).toNanos() / idle.toNanos();
        });
  }
}
