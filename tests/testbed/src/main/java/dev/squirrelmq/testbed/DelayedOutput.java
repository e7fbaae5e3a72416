package dev.squirrelmq.testbed;

import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Writes to a socket as over a long cable: each piece arrives in order, after the same delay. */
final class DelayedOutput implements AutoCloseable {
  private final Socket socket;
  private final Duration delay;
  private final ScheduledExecutorService cable =
      Executors.newSingleThreadScheduledExecutor(Listener::newThread);

  DelayedOutput(Socket socket, Duration delay) {
    this.socket = socket;
    this.delay = delay;
  }

  void write(byte[] buffer, int count) throws IOException {
    if (delay.isZero()) {
      socket.getOutputStream().write(buffer, 0, count);
    } else {
      byte[] piece = Arrays.copyOf(buffer, count);
      var unused = cable.schedule(() -> arrive(piece), delay.toNanos(), TimeUnit.NANOSECONDS);
    }
  }

  /** Lets the pieces that are under way arrive. */
  @Override
  public void close() {
    cable.shutdown();
    Unchecked.run(() -> cable.awaitTermination(1, TimeUnit.SECONDS));
  }

  private void arrive(byte[] piece) {
    try {
      socket.getOutputStream().write(piece);
    } catch (IOException gone) {
      // The pump that reads this socket sees that too, and closes both ends.
    }
  }
}
