package dev.squirrelmq.push;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ServerSocketFactory;

/** A loopback server that can answer with any bytes at any pace. */
final class RawReceiver implements AutoCloseable {
  /** Answers one request, once its head is read. */
  interface Script {
    void play(Request request) throws IOException, InterruptedException;
  }

  record Request(String line, Map<String, String> headers, Socket socket, InputStream in) {
    byte[] readBody() throws IOException {
      return in.readNBytes(Integer.parseInt(headers.get("Content-Length")));
    }

    void write(String text) throws IOException {
      socket.getOutputStream().write(text.getBytes(UTF_8));
    }
  }

  final AtomicInteger accepted = new AtomicInteger();
  final Set<Socket> open = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ServerSocket server;

  RawReceiver(ServerSocketFactory sockets, Script script) throws IOException {
    this(sockets.createServerSocket(0, 200, InetAddress.getLoopbackAddress()), script);
  }

  RawReceiver(ServerSocket server, Script script) {
    this.server = server;
    threads.execute(() -> accept(script));
  }

  int port() {
    return server.getLocalPort();
  }

  String url() {
    return "http://127.0.0.1:" + port() + "/hook";
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdownNow();
    for (Socket socket : open) {
      socket.close();
    }
  }

  private void accept(Script script) {
    try {
      while (true) {
        Socket socket = server.accept();
        accepted.incrementAndGet();
        open.add(socket);
        threads.execute(() -> serve(socket, script));
      }
    } catch (IOException | RejectedExecutionException expected) {
      // The test is over.
    }
  }

  private void serve(Socket socket, Script script) {
    try (socket) {
      InputStream in = new BufferedInputStream(socket.getInputStream());
      for (String first = line(in); !first.isEmpty(); first = line(in)) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(in); !line.isEmpty(); line = line(in)) {
          String[] header = line.split(":", 2);
          headers.merge(header[0], header[1].strip(), (one, other) -> one + "," + other);
        }
        script.play(new Request(first, headers, socket, in));
      }
    } catch (IOException | InterruptedException expected) {
      // One side has hung up.
    } finally {
      open.remove(socket);
    }
  }

  private static String line(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int b = in.read(); b >= 0 && b != '\n'; b = in.read()) {
      line.write(b);
    }
    return line.toString(ISO_8859_1).strip();
  }
}
