package dev.squirrelmq.testbed;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** The classes that a node loads, archived once for each jar. That halves the cost of a start. */
final class ClassArchive {
  private ClassArchive() {}

  /** The JVM's options for using the archive. The JVM ignores an archive that does not fit. */
  static synchronized List<String> options(Path jar) throws IOException {
    Path archive = jar.resolveSibling("node.jsa");
    // The tests of several modules run at once. Closing the channel releases the lock.
    try (FileChannel lock = FileChannel.open(jar.resolveSibling("node.jsa.lock"), CREATE, WRITE)) {
      var unused = lock.lock();
      if (!Files.exists(archive)
          || Files.getLastModifiedTime(archive).compareTo(Files.getLastModifiedTime(jar)) < 0) {
        Path fresh = jar.resolveSibling("node.jsa.new");
        record(fresh);
        Files.move(fresh, archive, StandardCopyOption.ATOMIC_MOVE);
      }
    }
    return List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off");
  }

  private static void record(Path archive) {
    try (Receiver receiver = Receiver.start();
        NodeProcess node =
            NodeProcess.builder()
                .fullSpeed()
                .jvmOptions("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .jvmOptions("-XX:ArchiveClassesAtExit=" + archive)
                .start()) {
      node.admin()
          .put(
              "/v1/subscriptions/s",
              Api.json(
                  "{topics: ['a'], filter: {when: 'true'}, target: {type: 'http', url: '%s'}}",
                  receiver.url()))
          .expect(201);
      node.admin().post("/v1/topics/a/messages", "x").expect(202);
      receiver.await(1);
      node.stop();
    }
  }
}
