package dev.squirrelmq.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.DocSnippets;
import dev.squirrelmq.testbed.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Runs the launcher of the checkout from another folder, as a user would. */
final class Launch {
  private static final Pattern ADDRESS = Pattern.compile("listening on (https?://[\\w.:]+)");

  private Launch() {}

  static ProcessBuilder squirrel(Path folder, String... args) {
    return program(Project.path("bin/squirrel").toString(), folder, args);
  }

  static ProcessBuilder program(String program, Path folder, String... args) {
    ProcessBuilder builder = new ProcessBuilder(program).directory(folder.toFile());
    builder.command().addAll(List.of(args));
    builder.environment().keySet().removeIf(name -> name.matches("(SQUIRREL|OTEL)_.*"));
    builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    return builder;
  }

  /** Waits until a node says where it listens. */
  static String url(ChildProcess node) {
    node.await("it was listening", () -> ADDRESS.matcher(node.output()).find());
    return ADDRESS.matcher(node.output()).results().findFirst().orElseThrow().group(1);
  }

  /** The output of a process that must end with that code. */
  static String exits(int code, ProcessBuilder builder) {
    try (ChildProcess process = ChildProcess.start(builder)) {
      assertThat(process.awaitExit()).as(process.output()).isEqualTo(code);
      return process.output();
    }
  }

  /** Runs a script in that folder, with {@code squirrel} on the path. */
  static String script(Path folder, String script, Map<String, String> environment) {
    return DocSnippets.runShell("cd '" + folder + "'\n" + script, environment);
  }
}
