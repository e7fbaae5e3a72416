package dev.squirrelmq.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Wait;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A connection to a test's own node, for requests that no HTTP client would send. */
final class RawConnection implements AutoCloseable {
  /** Header names are in lower case. */
  record Answer(int status, Map<String, String> headers, String body) {}

  private final Socket socket = new Socket();
  private final InputStream in;

  RawConnection(NodeProcess node) throws IOException {
    socket.setReceiveBufferSize(16 * 1024);
    socket.setSoTimeout((int) Wait.PATIENCE.toMillis());
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), node.port()));
    in = new BufferedInputStream(socket.getInputStream(), 512);
  }

  static String head(String methodAndPath, String app, String... headers) {
    StringJoiner lines = new StringJoiner("\r\n", "", "\r\n\r\n");
    lines.add(methodAndPath + " HTTP/1.1").add("Host: localhost");
    lines.add("Authorization: Bearer " + NodeProcess.ADMIN_TOKEN).add("Squirrel-App: " + app);
    Stream.of(headers).forEach(lines::add);
    return lines.toString();
  }

  /** Sends one request on a connection of its own. */
  static Answer ask(NodeProcess node, String request) throws IOException {
    try (RawConnection connection = new RawConnection(node)) {
      return connection.send(request).read();
    }
  }

  RawConnection send(String text) throws IOException {
    return send(text.getBytes(UTF_8));
  }

  RawConnection send(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
    return this;
  }

  /** Reads the status line and the headers, and leaves the body unread. */
  Answer readHead() throws IOException {
    int status = Integer.parseInt(line().substring(9, 12));
    Map<String, String> headers = new HashMap<>();
    for (String line = line(); !line.isEmpty(); line = line()) {
      int colon = line.indexOf(':');
      headers.put(
          line.substring(0, colon).toLowerCase(Locale.ROOT), line.substring(colon + 1).strip());
    }
    return new Answer(status, headers, "");
  }

  /** Reads a reply that is not chunked. */
  Answer read() throws IOException {
    Answer head = readHead();
    byte[] body =
        in.readNBytes(Integer.parseInt(head.headers().getOrDefault("content-length", "0")));
    return new Answer(head.status(), head.headers(), new String(body, UTF_8));
  }

  /** Waits for the next byte, and tells whether the node hung up instead. */
  boolean isHungUp() throws IOException {
    try {
      return in.read() < 0;
    } catch (SocketException reset) {
      return true;
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private String line() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int b = in.read(); b != '\n'; b = in.read()) {
      if (b < 0) {
        throw new EOFException("the node hung up");
      }
      line.write(b);
    }
    return line.toString(ISO_8859_1).strip();
  }
}
