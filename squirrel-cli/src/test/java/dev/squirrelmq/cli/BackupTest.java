package dev.squirrelmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Inlet;
import dev.squirrelmq.Key;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.server.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
  @TempDir Path folder;

  private Node start(String data) {
    return Node.builder(Map.of("squirrel.data-dir", folder.resolve(data).toString()))
        .http(false)
        .start();
  }

  @Test
  void aBackupOfARunningNodeIsRestoredAndDeliversWhatWasPending() throws IOException {
    Path backup = folder.resolve("it's a backup.db");
    String token;
    String id;
    try (Node node = start("first")) {
      Squirrel squirrel = node.squirrel();
      token = squirrel.keys().put("worker", Key.Settings.owner()).token();
      squirrel
          .subscriptions()
          .put("s", SubscriptionSettings.builder(TargetSettings.pull(), "#").build());
      id = squirrel.publish("t", "kept").id();

      Shell.BARE.ok("backup", "--data-dir", folder.resolve("first"), backup);

      squirrel.publish("t", "too late");
      assertThat(Shell.BARE.fails(5, "backup", backup, "--data-dir", folder.resolve("first")))
          .contains("exists");
      assertThat(Shell.BARE.fails(5, "restore", backup, "--data-dir", folder.resolve("first")))
          .contains("holds data");
    }
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
        .isEqualTo("rw-------");

    Shell.BARE.ok("restore", backup, "--data-dir", folder.resolve("second"));

    try (Node node = start("second")) {
      Inlet inlet = node.engine().authenticate(token, null).join().inlet("s");
      assertThat(inlet.pull(new Inlet.Request(10, Shell.PATIENCE, Shell.PATIENCE)).join())
          .extracting(it -> it.message().id() + " " + it.message().body().asText())
          .containsExactly(id + " kept");
    }
  }

  @Test
  void whatIsNoBackupIsNotRestored() throws IOException {
    for (String content :
        List.of("", "not a database, but long enough to have a header".repeat(9))) {
      Path file = Files.writeString(folder.resolve("notes"), content);

      Shell.BARE.fails(1, "restore", file, "--data-dir", folder.resolve("data"));

      assertThat(folder.resolve("data")).isEmptyDirectory();
    }
  }
}
