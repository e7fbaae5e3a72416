package dev.squirrelmq.testbed;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Loopback ports that stay free while their server restarts. They lie below the range that the
 * system hands to outgoing connections, and a lock on one byte of a shared file keeps each from
 * other test processes.
 */
public final class Ports {
  private static final int FIRST = 20_000;
  private static final int END = 32_000;
  private static final FileChannel CLAIMS = Unchecked.get(Ports::openClaims);
  private static final List<FileLock> HELD = new ArrayList<>();
  private static int next = ThreadLocalRandom.current().nextInt(FIRST, END);

  private Ports() {}

  /** A port that is this process's until it exits. */
  public static int reserve() {
    return reserve(1);
  }

  /** The first of that many consecutive ports. */
  public static synchronized int reserve(int count) {
    for (int tried = 0; tried < END - FIRST; tried += count) {
      int first = next + count > END ? FIRST : next;
      next = first + count;
      if (Unchecked.get(() -> claim(first, count))) {
        return first;
      }
    }
    throw new IllegalStateException("No free port between " + FIRST + " and " + END);
  }

  static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 1024, InetAddress.getLoopbackAddress());
  }

  static boolean accepts(int port) {
    try (var socket = new Socket()) {
      socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1000);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static boolean claim(int first, int count) {
    try {
      FileLock lock = CLAIMS.tryLock(first, count, false);
      if (lock == null) {
        return false;
      }
      HELD.add(lock);
      for (int port = first; port < first + count; port++) {
        listen(port).close();
      }
      return true;
    } catch (IOException | OverlappingFileLockException taken) {
      return false;
    }
  }

  private static FileChannel openClaims() throws IOException {
    String name = "squirrel-ports-" + System.getProperty("user.name");
    Path file = Path.of(System.getProperty("java.io.tmpdir"), name);
    return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }
}
