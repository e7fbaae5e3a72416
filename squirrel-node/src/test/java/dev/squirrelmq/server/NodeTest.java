package dev.squirrelmq.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeTest {
  @TempDir Path folder;

  private Node.Builder builder(String... keysAndValues) {
    Map<String, String> settings =
        new HashMap<>(Map.of("squirrel.port", "0", "squirrel.data-dir", folder.toString()));
    for (int i = 0; i < keysAndValues.length; i += 2) {
      settings.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return Node.builder(settings);
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  @Test
  void theDataIsPrivateAndTheTokenLasts() throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    String token;
    try (Node node = builder().start()) {
      token = node.adminToken();
      node.squirrel().publish("t", "x");
      assertThat(mode(folder)).isEqualTo("rwx------");
      for (String file : List.of("admin-token", "squirrel.db", "squirrel.db-wal")) {
        assertThat(mode(folder.resolve(file))).as(file).isEqualTo("rw-------");
      }
    }
    try (Node node = builder().start()) {
      assertThat(node.adminToken()).isEqualTo(token).hasSize(64);
      assertThat(folder.resolve("admin-token")).hasContent(token);
    }
  }

  @Test
  void aNewFolderIsPrivateAlsoForAUserWithoutAName() throws IOException {
    String name = System.setProperty("user.name", "?");
    try {
      new DataFolder(folder.resolve("new")).create();
    } finally {
      System.setProperty("user.name", name);
    }

    assertThat(mode(folder.resolve("new"))).isEqualTo("rwx------");
  }

  @Test
  void aFolderWithOtherFilesKeepsItsModeAndAGivenTokenIsNotWritten() throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.createFile(folder.resolve("notes"));

    try (Node node = builder("squirrel.admin-token", "sixteen-letters!").start()) {
      assertThat(node.adminToken()).isEqualTo("sixteen-letters!");
      assertThat(mode(folder)).isEqualTo("rwxr-xr-x");
      assertThat(folder.resolve("admin-token")).doesNotExist();
    }
  }

  @Test
  void theDataFolderMayBeALink() throws IOException {
    Path real = Files.createDirectory(folder.resolve("real"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), real);

    builder("squirrel.data-dir", link.toString()).http(false).start().close();

    assertThat(real.resolve("squirrel.db")).isNotEmptyFile();
  }

  @Test
  void anEmptiedTokenFileOpensNoDoor() throws IOException {
    Files.createFile(folder.resolve("admin-token"));

    assertThatExceptionOfType(StartupException.class)
        .isThrownBy(builder()::start)
        .withMessageContaining("admin-token must have 16");
  }

  @Test
  void aNodeThatCannotStartLeavesNothingOpen() throws IOException {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatExceptionOfType(StartupException.class)
          .isThrownBy(builder("squirrel.port", "" + taken.getLocalPort())::start)
          .withMessageContaining("" + taken.getLocalPort());
    }
    assertThatExceptionOfType(StartupException.class)
        .isThrownBy(
            builder(
                    "squirrel.mq",
                    "RabbitMQ",
                    "squirrel.rabbitmq.url",
                    "ftp://me:hunter2@127.0.0.1")
                ::start)
        .withMessageContaining("squirrel.rabbitmq.url")
        .withMessageNotContaining("hunter2");

    builder().start().close();
    await()
        .pollInSameThread()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !thread.isDaemon())
                    .isSubsetOf(before));
  }

  @Test
  void postgresNeedsAGivenAdminToken() {
    assertThatExceptionOfType(StartupException.class)
        .isThrownBy(builder("squirrel.database.url", "jdbc:postgresql://127.0.0.1:9/none")::start)
        .withMessageContaining("squirrel.admin-token must be given");
  }

  @Test
  void anApplicationBringsItsOwnClockAndMeters() {
    Instant then = Instant.parse("2040-01-01T00:00:00Z");
    SimpleMeterRegistry meters = new SimpleMeterRegistry();

    try (Node node =
        builder().http(false).clock(InstantSource.fixed(then)).meters(meters).start()) {
      assertThat(node.squirrel().publish("t", "x").deliverAt()).isEqualTo(then);
      assertThat(meters.getMeters())
          .anyMatch(meter -> meter.getId().getName().startsWith("squirrel."));
      assertThatExceptionOfType(IllegalStateException.class).isThrownBy(node::url);
    }
    assertThat(meters.isClosed()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "100, 100",
    "100B, 100",
    "2 kb, 2048",
    "512KiB, 524288",
    "1MB, 1048576",
    "15MiB, 15728640"
  })
  void sizesAreReadAsInSpringBoot(String text, int bytes) {
    GivenSetting size = new GivenSetting("squirrel.maxBodySize", text, "a test", false);

    assertThat(new Settings(List.of(size)).maxBodySize()).isEqualTo(bytes);
  }
}
