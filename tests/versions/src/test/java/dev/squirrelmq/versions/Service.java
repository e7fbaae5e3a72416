package dev.squirrelmq.versions;

import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.Ports;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A Spring Boot jar, running as a process. */
record Service(ChildProcess process, Api api) implements AutoCloseable {
  /** Each setting has the form {@code key=value}. */
  static Service start(String java, Path jar, String broker, String... settings) {
    int port = Ports.reserve();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx512m",
                "-jar",
                jar.toString(),
                "--server.address=127.0.0.1",
                "--server.port=" + port,
                "--spring.rabbitmq.addresses=" + broker));
    for (String setting : settings) {
      command.add("--" + setting);
    }
    ChildProcess process = ChildProcess.start(new ProcessBuilder(command));
    process.await("the start", () -> process.output().contains("Started Shop"));
    return new Service(process, new Api("http://127.0.0.1:" + port));
  }

  @Override
  public void close() {
    process.end("TERM");
  }
}
