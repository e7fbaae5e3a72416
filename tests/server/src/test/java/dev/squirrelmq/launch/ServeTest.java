package dev.squirrelmq.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.DocSnippets;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Ports;
import dev.squirrelmq.testbed.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeTest {
  @TempDir Path folder;

  @Test
  void itsCurlLineWorksWhenPastedAndSigtermEndsItCleanly() throws IOException {
    ProcessBuilder serve =
        Launch.program(
            "sh",
            folder,
            "-c",
            "exec \"$0\" serve --port 0 --data-dir \"$(cat name)\"",
            Project.path("bin/squirrel").toString());
    Files.writeString(folder.resolve("name"), "it's 数据");
    serve.environment().put("LC_ALL", "C");
    try (ChildProcess node = ChildProcess.start(serve)) {
      node.await("it printed a curl line", () -> node.output().contains("/messages\n"));
      String curl =
          node.output().lines().filter(line -> line.contains("curl ")).findFirst().orElseThrow();
      Files.writeString(folder.resolve("pasted"), curl);

      assertThat(DocSnippets.runShell("bash " + folder.resolve("pasted"), Map.of()))
          .contains("\"state\":\"unrouted\"");
      assertThat(node.output())
          .contains("it's 数据/admin-token")
          .doesNotContainPattern("[0-9a-f]{64}");
      String greeting = node.output();
      assertThat(greeting).hasLineCount(5);
      assertThat(node.end("TERM")).isZero();
      assertThat(node.output()).isEqualTo(greeting);
    }
  }

  @Test
  void aFolderInUseOrATakenPortEndsInOneLine() {
    try (NodeProcess first = NodeProcess.builder().start()) {
      String data = first.dataDir().toString();
      String port = String.valueOf(first.port());

      assertThat(
              Launch.exits(1, Launch.squirrel(folder, "serve", "--port", "0", "--data-dir", data)))
          .hasLineCount(1)
          .contains(data, "in use");
      assertThat(Launch.exits(1, Launch.squirrel(folder, "serve", "--port", port)))
          .hasLineCount(1)
          .contains(port, "in use");
      first.admin().post("/v1/topics/t/messages", "x").expect(202);
    }
  }

  @Test
  void anUnreachableDatabaseEndsInOneLineWithoutItsPassword() {
    String url = "jdbc:postgresql://127.0.0.1:" + Ports.reserve() + "/db?password=hunter2";

    assertThat(
            Launch.exits(
                1,
                Launch.squirrel(
                    folder, "serve", "--database-url", url, "--admin-token", "x".repeat(16))))
        .hasLineCount(1)
        .doesNotContain("hunter2");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aCommandThatFindsNoNodeSaysWhereItLooked() {
    String url = "http://127.0.0.1:" + Ports.reserve();

    assertThat(Launch.exits(6, Launch.squirrel(folder, "apps", "--url", url, "--token", "t")))
        .hasLineCount(1)
        .contains(url);
  }

  @Test
  void aPlugInsJarIsLoadedAndGetsItsSettings() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Pigeon.java"),
            """
        import dev.squirrelmq.engine.spi.connector.*;
        import java.util.*;
        public class Pigeon implements ConnectorProvider {
          public String name() { return "pigeon"; }
          public Set<String> settings() { return Set.of("home-loft"); }
          public Connector start(Map<String, String> settings, ConnectorHost host) {
            throw new IllegalArgumentException("no way to " + settings);
          }
        }
        """);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    Project.jar().toString(),
                    source.toString()))
        .isZero();
    try (JarOutputStream jar =
        new JarOutputStream(Files.newOutputStream(folder.resolve("pigeon.jar")))) {
      jar.putNextEntry(new JarEntry("Pigeon.class"));
      Files.copy(folder.resolve("Pigeon.class"), jar);
      jar.putNextEntry(
          new JarEntry("META-INF/services/dev.squirrelmq.engine.spi.connector.ConnectorProvider"));
      jar.write("Pigeon".getBytes(UTF_8));
    }
    ProcessBuilder chosen =
        Launch.squirrel(folder, "serve", "--plugins", "pigeon.jar", "--mq", "Pigeon");
    chosen.environment().put("SQUIRREL_PIGEON_HOME_LOFT", "roof");

    assertThat(Launch.exits(2, Launch.squirrel(folder, "serve", "--plugins", ".", "--mq", "dove")))
        .contains("embedded, kafka, pigeon, rabbitmq");
    assertThat(Launch.exits(1, chosen)).hasLineCount(1).contains("no way to {home-loft=roof}");
  }
}
