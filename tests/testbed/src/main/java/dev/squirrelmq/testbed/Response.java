package dev.squirrelmq.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

/** What a {@link Receiver} writes back, and whether it closes the connection afterwards. */
public record Response(String text, boolean closes) {
  public static Response ok() {
    return status(200);
  }

  public static Response status(int status) {
    return of(status, "");
  }

  public static Response of(int status, String body) {
    int length = body.getBytes(UTF_8).length;
    return raw("HTTP/1.1 " + status + " Status\r\nContent-Length: " + length + "\r\n\r\n" + body);
  }

  /** Exactly this text, which need not be valid or complete. */
  public static Response raw(String text) {
    return new Response(text, false);
  }

  /** No reply at all, on a connection that stays open. */
  public static Response silence() {
    return raw("");
  }

  /** No reply, and a closed connection. */
  public static Response hangUp() {
    return silence().thenClose();
  }

  public Response header(String name, String value) {
    int end = text.indexOf("\r\n");
    return new Response(
        text.substring(0, end) + "\r\n" + name + ": " + value + text.substring(end), closes);
  }

  /** Closes the connection after the reply, without announcing it. */
  public Response thenClose() {
    return new Response(text, true);
  }
}
