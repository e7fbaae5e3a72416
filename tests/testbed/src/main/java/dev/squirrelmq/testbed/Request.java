package dev.squirrelmq.testbed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An HTTP request as a {@link Receiver} got it. */
public final class Request {
  private final String line;
  private final Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final byte[] body;
  private final Instant at;

  Request(InputStream in) throws IOException {
    line = readLine(in);
    for (String header = readLine(in); !header.isEmpty(); header = readLine(in)) {
      String[] parts = header.split(":", 2);
      headers.computeIfAbsent(parts[0], name -> new ArrayList<>()).add(parts[1].strip());
    }
    int length = Integer.parseInt("0" + header("Content-Length"));
    body = in.readNBytes(length);
    if (body.length < length) {
      throw new EOFException();
    }
    at = Instant.now();
  }

  /** The request line, such as "POST /hook HTTP/1.1". */
  public String line() {
    return line;
  }

  public String path() {
    return line.split(" ", 3)[1];
  }

  /** Names keep their letter case, and are found in any. */
  public Map<String, List<String>> headers() {
    return headers;
  }

  /** The header's value, or an empty string. */
  public String header(String name) {
    return String.join(", ", headers.getOrDefault(name, List.of()));
  }

  /** The id of the pushed message. */
  public String id() {
    return header("webhook-id");
  }

  public int attempt() {
    return Integer.parseInt(header("Squirrel-Attempt"));
  }

  public byte[] bytes() {
    return body;
  }

  public String text() {
    return new String(body, UTF_8);
  }

  public JsonNode json() {
    return Api.parse(body);
  }

  /** When it arrived. */
  public Instant at() {
    return at;
  }

  @Override
  public String toString() {
    return line + " " + id() + " " + (body.length > 100 ? body.length + " bytes" : text());
  }

  private static String readLine(InputStream in) throws IOException {
    var line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.write(next);
    }
    return line.toString(ISO_8859_1).stripTrailing();
  }
}
