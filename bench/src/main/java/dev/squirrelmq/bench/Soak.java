package dev.squirrelmq.bench;

import dev.squirrelmq.bench.load.Door;
import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Load;
import dev.squirrelmq.bench.load.Publishers;
import dev.squirrelmq.bench.load.Pullers;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Steady mixed traffic under a short retention, to show that nothing grows. */
final class Soak {
  private static final Pattern HEAP_TOTAL = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");

  private record Sample(long heap, long threads, long handles, long disk) {}

  private Soak() {}

  static void run(Rig rig) throws IOException, InterruptedException {
    Subject subject = rig.start(rig.node().heap("192m").setting("squirrel.retention", "10s"));
    Account app = subject.app();
    var pulled = new Ledger();
    app.pull("pulled");
    Pullers pullers = Pullers.start(rig.wire, app.door(), "pulled", "ack", pulled);
    int rate = rig.options.size(500, 20);
    List<Load> loads =
        List.of(
            Publishers.paced(rig.wire, app.door().single("pulled"), pulled, rate),
            pushes(rig, app, rate, "plain"),
            pushes(rig, app, rate, "delayed", "Squirrel-Delay: 500ms"),
            pushes(rig, app, rate, "ordered", "Squirrel-Order-Key: key" + Door.ROTATING));

    int count = rig.options.size(30, 2);
    Duration interval = rig.options.minutes(30).dividedBy(count);
    List<Sample> samples = new ArrayList<>();
    for (int i = 1; i <= count; i++) {
      Wait.sleep(interval);
      Sample sample = sample(subject.node());
      samples.add(sample);
      rig.note(
          "%5d s: live heap %.1f MB, %d threads, %d file handles, disk %.1f MB"
              .formatted(
                  interval.toSeconds() * i,
                  sample.heap() / 1e6,
                  sample.threads(),
                  sample.handles(),
                  sample.disk() / 1e6));
    }
    for (Load load : loads) {
      load.finish();
    }
    pullers.stop();
    rig.record(Figure.HEAP_GROWTH, growth(samples, Sample::heap));
    rig.record(Figure.THREAD_GROWTH, growth(samples, Sample::threads));
    rig.record(Figure.HANDLE_GROWTH, growth(samples, Sample::handles));
    rig.record(Figure.DISK_GROWTH, growth(samples, Sample::disk));
  }

  private static Load pushes(Rig rig, Account app, int rate, String topic, String... headers) {
    Ledger ledger = app.receiver(rig.wire, topic);
    return Publishers.paced(rig.wire, app.door().single(topic, headers), ledger, rate);
  }

  private static Sample sample(NodeProcess node) throws IOException {
    // A class histogram collects garbage first, so its total is what is live.
    String histogram = Profile.jcmd(node.process().pid(), "GC.class_histogram");
    String heap = HEAP_TOTAL.matcher(histogram).results().findFirst().orElseThrow().group(1);
    try (Stream<Path> handles = Files.list(Footprint.proc(node).resolve("fd"));
        Stream<Path> files = Files.list(node.dataDir())) {
      return new Sample(
          Long.parseLong(heap),
          Footprint.status(node, "Threads"),
          handles.count(),
          files.mapToLong(file -> file.toFile().length()).sum());
    }
  }

  /** From the mean of the middle third to that of the last, in per cent. The first is warm-up. */
  static <S> double growth(List<S> samples, ToLongFunction<S> measure) {
    int size = samples.size();
    double middle = mean(samples.subList(size / 3, size * 2 / 3), measure);
    return 100 * (mean(samples.subList(size * 2 / 3, size), measure) / middle - 1);
  }

  private static <S> double mean(List<S> samples, ToLongFunction<S> measure) {
    return samples.stream().mapToLong(measure).average().orElseThrow();
  }
}
