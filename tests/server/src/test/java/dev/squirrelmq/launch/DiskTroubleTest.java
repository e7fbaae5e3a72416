package dev.squirrelmq.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskTroubleTest {
  @TempDir Path folder;

  @Test
  void aNodeAndItsBackupNeedNoTemporaryFolder() throws IOException {
    // Not even root can write below a plain file.
    String noFolder = "-Djava.io.tmpdir=" + Files.createFile(folder.resolve("tmp"));
    try (NodeProcess node = NodeProcess.builder().jvmOptions(noFolder).start()) {
      String id = node.admin().post("/v1/topics/t/messages", "x").json().get("id").asText();
      node.kill();
      node.restart();

      assertThat(node.admin().get("/v1/messages/" + id + "/body").text()).isEqualTo("x");
      node.admin().get("/").expect(200);
      assertThat(node.log()).doesNotContain("ERROR");
      assertThat(node.dataDir()).isDirectoryNotContaining(Files::isDirectory);
      ProcessBuilder backup =
          Launch.squirrel(folder, "backup", "copy.db", "--data-dir", node.dataDir().toString());
      backup.environment().put("JAVA_OPTS", noFolder);
      Launch.exits(0, backup);
    }
  }

  @Test
  @Tag("servers")
  void aNodeRunsWithATemporaryFolderThatIsNoexec() {
    try (ChildProcess node = ChildProcess.start(serveAfter("mount -t tmpfs -o noexec none tmp"))) {
      assertThat(Launch.url(node)).startsWith("http://127.0.0.1:");
      assertThat(node.output()).doesNotContain("ERROR", "WARN");
    }
  }

  @Test
  @Tag("servers")
  void aStartOnAFullDiskSaysSoAndAdvisesNoRestore() {
    try (NodeProcess node = NodeProcess.builder().start()) {
      node.stop();
      String fill =
          """
          mount -t tmpfs -o size=4m none data
          cp '%s'/* data
          cat /dev/zero >data/ballast 2>/dev/null || true
          """
              .formatted(node.dataDir());

      assertThat(Launch.exits(1, serveAfter(fill)))
          .hasLineCount(1)
          .contains("its disk is full")
          .doesNotContain("damaged", "backup");
    }
  }

  /** A limit on the size of files fails writes as a full disk does, and needs no mount. */
  @Test
  @Tag("servers")
  void aStartWithoutRoomNamesTheCauseAndAdvisesNoRestore() {
    try (NodeProcess node = NodeProcess.builder().start()) {
      String id = node.admin().post("/v1/topics/t/messages", "x").json().get("id").asText();
      node.stop();

      String refusal =
          Launch.exits(
              1,
              Launch.program(
                  "prlimit",
                  folder,
                  "--fsize=4096",
                  NodeProcess.java(),
                  "-jar",
                  Project.jar().toString(),
                  "serve",
                  "--data-dir",
                  node.dataDir().toString()));

      assertThat(refusal)
          .hasLineCount(1)
          .contains("squirrel: SQLite's library cannot be loaded")
          .doesNotContain("damaged", "backup");
      node.restart();
      node.admin().get("/v1/messages/" + id).expect(200);
    }
  }

  /** A node that alone sees what the script mounts on the folders tmp and data. */
  private ProcessBuilder serveAfter(String script) {
    try (ChildProcess probe = ChildProcess.start(inMountNamespace("mount -t tmpfs none ."))) {
      assumeTrue(probe.awaitExit() == 0, "this user may not make a mount namespace");
    }
    return inMountNamespace(
        """
        mkdir tmp data
        %s
        exec '%s' $JAVA_OPTS -Djava.io.tmpdir=tmp -jar '%s' serve --port 0 --data-dir data
        """
            .formatted(script, NodeProcess.java(), Project.jar()));
  }

  private ProcessBuilder inMountNamespace(String script) {
    return Launch.program("unshare", folder, "--map-root-user", "--mount", "sh", "-ec", script);
  }
}
