package dev.squirrelmq.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Stands between a client and a loopback server, and breaks their connections on demand. */
public final class TcpProxy implements AutoCloseable {
  private final Listener listener = new Listener();
  private final AtomicReference<@Nullable String> dropAfter = new AtomicReference<>();
  private final AtomicReference<@Nullable String> dropWith = new AtomicReference<>();
  private final AtomicInteger dropped = new AtomicInteger();
  private final AtomicInteger roundTrips = new AtomicInteger();
  private volatile @Nullable String countedAfter;
  private volatile int serverPort;
  private volatile Duration roundTrip = Duration.ZERO;
  private volatile boolean stalled;
  private volatile long oneWayNanos;

  private TcpProxy(int serverPort) {
    this.serverPort = serverPort;
  }

  public static TcpProxy to(int serverPort) {
    var proxy = new TcpProxy(serverPort);
    proxy.restore();
    return proxy;
  }

  public int port() {
    return listener.port();
  }

  public String url() {
    return "http://127.0.0.1:" + port();
  }

  /** Adds at least this much to each round trip, as a network would. */
  public TcpProxy withRoundTrip(Duration time) {
    oneWayNanos = time.toNanos() / 2;
    return this;
  }

  /**
   * Adds this to the round trip of new connections. Bytes that are under way do not wait for each
   * other.
   */
  public TcpProxy roundTrip(Duration added) {
    roundTrip = added;
    return this;
  }

  /** Leads new connections to another server, as a change in DNS does. */
  public void leadTo(int port) {
    serverPort = port;
  }

  /** Closes the open connections, and leads new ones to another server. */
  public void redirect(int port) {
    leadTo(port);
    cut();
  }

  /** Closes the open connections. New ones work. */
  public void cut() {
    listener.cut();
  }

  /** Closes the open connections and refuses new ones, until restored. */
  public void down() {
    listener.close();
  }

  /** Holds all bytes, in both directions, until restored. */
  public void stall() {
    stalled = true;
  }

  public void restore() {
    stalled = false;
    listener.open(this::serve);
  }

  /**
   * Once: passes on the next request that holds this text (any, if it is empty), and closes its
   * connection in place of the reply.
   */
  public void dropReplyTo(String text) {
    dropAfter.set(text);
  }

  /** Once: closes the connection in place of the next reply that holds this text. */
  public void dropReplyWith(String text) {
    dropWith.set(text);
  }

  /** Counts the round trips of each connection from when it has sent this text. */
  public TcpProxy countingAfter(String text) {
    countedAfter = text;
    return this;
  }

  /** How often a counted connection has sent something after it got a reply. */
  public int roundTrips() {
    return roundTrips.get();
  }

  public int droppedReplies() {
    return dropped.get();
  }

  @Override
  public void close() {
    stalled = false;
    down();
  }

  private void serve(Socket client) throws IOException {
    try (var server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
      server.setTcpNoDelay(true);
      var doomed = new AtomicBoolean();
      var counted = new AtomicBoolean();
      var replied = new AtomicBoolean();
      Listener.THREADS.execute(
          () ->
              pump(
                  server,
                  client,
                  reply -> {
                    replied.set(true);
                    if (doomed.get() || springs(dropWith, reply)) {
                      dropped.incrementAndGet();
                      return false;
                    }
                    return true;
                  }));
      pump(
          client,
          server,
          request -> {
            String text = countedAfter;
            if (text != null && !counted.get()) {
              counted.set(UTF_8.decode(request.duplicate()).toString().contains(text));
            }
            if (replied.getAndSet(false) && counted.get()) {
              roundTrips.incrementAndGet();
            }
            if (springs(dropAfter, request)) {
              doomed.set(true);
            }
            return true;
          });
    }
  }

  private static boolean springs(AtomicReference<@Nullable String> trap, ByteBuffer bytes) {
    String text = trap.get();
    return text != null
        && UTF_8.decode(bytes).toString().contains(text)
        && trap.compareAndSet(text, null);
  }

  private void pump(Socket from, Socket to, Predicate<ByteBuffer> passes) {
    byte[] buffer = new byte[32 * 1024];
    try (from;
        to;
        var out = new DelayedOutput(to, roundTrip.dividedBy(2))) {
      while (true) {
        int count = from.getInputStream().read(buffer);
        while (stalled && !from.isClosed()) {
          Wait.sleep(Duration.ofMillis(10));
        }
        if (count < 0 || !passes.test(ByteBuffer.wrap(buffer, 0, count))) {
          return;
        }
        LockSupport.parkNanos(oneWayNanos);
        out.write(buffer, count);
      }
    } catch (IOException gone) {
      // One end has closed, and leaving this block closes the other.
    }
  }
}
