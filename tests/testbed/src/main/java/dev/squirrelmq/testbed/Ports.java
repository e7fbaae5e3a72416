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
import java.util.stream.IntStream;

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

  /** A process that is just being started holds this JVM's closed sockets for a moment longer. */
  static ServerSocket listen(int port) throws IOException {
    Wait.until(() -> isFree(port), () -> "port " + port + " to be free");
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

  /** It binds without listening, which stands in nobody's way even if a child inherits it. */
  private static boolean isFree(int port) {
    try (var socket = new Socket()) {
      socket.setReuseAddress(true);
      socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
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
      return IntStream.range(first, first + count).allMatch(Ports::isFree);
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
