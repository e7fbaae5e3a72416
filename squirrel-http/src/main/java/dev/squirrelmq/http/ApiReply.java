package dev.squirrelmq.http;

import dev.squirrelmq.Body;
import dev.squirrelmq.json.Json;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a route answers. It is sent once. */
final class ApiReply {
  static final int UNKNOWN_LENGTH = -1;
  static final int PIECE = 64 * 1024;

  private final int status;
  private final Iterator<byte[]> pieces;
  private final int length;
  private final Map<String, String> headers = new LinkedHashMap<>(4);
  private Runnable ifNotSent = () -> {};

  private ApiReply(int status, Iterator<byte[]> pieces, int length) {
    this.status = status;
    this.pieces = pieces;
    this.length = length;
  }

  static ApiReply ok(Object value) {
    return json(200, value);
  }

  static ApiReply json(int status, Object value) {
    return bytes(status, Body.JSON, Json.write(value));
  }

  /** JSON that is made on the event loop, to spare the engine's thread that has the value. */
  static ApiReply deferred(int status, Object value) {
    Iterator<byte[]> json =
        new Iterator<>() {
          private boolean made;

          @Override
          public boolean hasNext() {
            return !made;
          }

          @Override
          public byte[] next() {
            made = true;
            return Json.write(value);
          }
        };
    return new ApiReply(status, json, UNKNOWN_LENGTH).header("Content-Type", Body.JSON);
  }

  static ApiReply empty(int status) {
    return new ApiReply(status, split(new byte[0]), 0);
  }

  static ApiReply bytes(int status, String contentType, byte[] bytes) {
    return new ApiReply(status, split(bytes), bytes.length).header("Content-Type", contentType);
  }

  /** JSON that is made as it is sent. */
  static ApiReply streamed(Iterator<byte[]> json, Runnable ifNotSent) {
    ApiReply reply = new ApiReply(200, json, UNKNOWN_LENGTH).header("Content-Type", Body.JSON);
    reply.ifNotSent = ifNotSent;
    return reply;
  }

  ApiReply header(String name, String value) {
    headers.put(name, value);
    return this;
  }

  int status() {
    return status;
  }

  Map<String, String> headers() {
    return headers;
  }

  int length() {
    return length;
  }

  /** The body, in at least one piece. */
  Iterator<byte[]> pieces() {
    return pieces;
  }

  /** Tells that the client went away before the reply's end. */
  void notSent() {
    ifNotSent.run();
  }

  private static Iterator<byte[]> split(byte[] bytes) {
    if (bytes.length <= PIECE) {
      return List.of(bytes).iterator();
    }
    return IntStream.iterate(0, start -> start < bytes.length, start -> start + PIECE)
        .mapToObj(start -> Arrays.copyOfRange(bytes, start, Math.min(bytes.length, start + PIECE)))
        .iterator();
  }
}
