package dev.squirrelmq.launch;

import static org.assertj.core.api.Assertions.assertThat;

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
}
