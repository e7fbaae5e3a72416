package dev.squirrelmq.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/** A private Redis server, with an append-only file. */
public final class Redis extends Server {
  private static @Nullable Redis shared;

  private Redis() {
    super("redis", 1);
  }

  /** One for the whole JVM. A test that stops or kills its server starts its own. */
  public static synchronized Redis shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  public static Redis start() {
    var redis = new Redis();
    redis.resume();
    return redis;
  }

  public String url() {
    return "redis://127.0.0.1:" + port();
  }

  /** It accepts connections while it still loads its data, and answers them with an error. */
  @Override
  boolean isReady() {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port())) {
      socket.getOutputStream().write("PING\r\n".getBytes(UTF_8));
      return socket.getInputStream().read() == '+';
    } catch (IOException e) {
      return false;
    }
  }
}
