package dev.squirrelmq.bench;

import dev.squirrelmq.testbed.ChildProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;

/** A JFR recording of a node, over one measurement. */
final class Profile {
  /** Records from the JVM's start, since starting later would throw compiled code away. */
  static final List<String> JVM_FLAGS =
      List.of(
          "-XX:StartFlightRecording=name=bench,settings=profile",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:+DebugNonSafepoints");

  private static final int LINES = 20;

  private Profile() {}

  static String jcmd(long pid, String... arguments) {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    var command = new ArrayList<>(List.of(jcmd.toString(), Long.toString(pid)));
    command.addAll(List.of(arguments));
    return ChildProcess.run(new ProcessBuilder(command));
  }

  /** Saves the recording, and sums up the times that were measured. */
  static String sumUp(long pid, String name, Predicate<Instant> measured) {
    Path file = Options.output(name + ".jfr");
    jcmd(pid, "JFR.dump", "name=bench", "filename=" + file);
    try {
      List<RecordedEvent> events =
          RecordingFile.readAllEvents(file).stream()
              .filter(event -> measured.test(event.getStartTime()))
              .toList();
      List<RecordedEvent> java = samples(events, "jdk.ExecutionSample");
      return "profile in "
          + file
          + top("Java samples by thread", java, e -> e.getThread("sampledThread").getJavaName())
          + top("Java samples by method", java, e -> firstFrame(e, ""))
          + top("Java samples by Squirrel's caller", java, e -> firstFrame(e, "dev.squirrelmq"))
          + top(
              "native samples, waiting included, by Squirrel's caller",
              samples(events, "jdk.NativeMethodSample"),
              e -> firstFrame(e, "") + " < " + firstFrame(e, "dev.squirrelmq"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<RecordedEvent> samples(List<RecordedEvent> events, String type) {
    return events.stream().filter(event -> event.getEventType().getName().equals(type)).toList();
  }

  private static String top(
      String title, List<RecordedEvent> samples, Function<RecordedEvent, String> key) {
    return samples.stream()
        .collect(Collectors.groupingBy(key, Collectors.counting()))
        .entrySet()
        .stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(LINES)
        .map(e -> "\n    %5.1f%%  %s".formatted(100.0 * e.getValue() / samples.size(), e.getKey()))
        .collect(Collectors.joining("", "\n  " + samples.size() + " " + title, ""));
  }

  private static String firstFrame(RecordedEvent sample, String inPackage) {
    return sample.getStackTrace().getFrames().stream()
        .map(RecordedFrame::getMethod)
        .map(method -> method.getType().getName() + "." + method.getName())
        .filter(method -> method.startsWith(inPackage))
        .findFirst()
        .orElse("(none)");
  }
}
