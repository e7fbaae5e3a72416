package dev.squirrelmq.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.Collections;
import java.util.StringJoiner;

/** A loopback port that takes publishes, and the token for it. */
public record Door(int port, String token) {
  /** Stands, in a topic or a header, for a number that goes round from 0 to 9999. */
  public static final String ROTATING = "~~~~";

  /** One message of a kilobyte. */
  public Request single(String topic, String... headers) {
    return new Request(
        port, post("/v1/topics/" + topic + "/messages", Stamp.blank(Stamp.KILOBYTE), headers));
  }

  /** An array of envelopes, each with the given further JSON members. */
  public Request batch(String topic, int count, int bodySize, String... members) {
    var envelope = new StringJoiner(",", "{", "}");
    envelope.add("\"topic\":\"" + topic + "\"").add("\"data\":" + Stamp.blank(bodySize));
    Arrays.stream(members).forEach(envelope::add);
    String array = String.join(",", Collections.nCopies(count, envelope.toString()));
    return new Request(port, post("/v1/messages", "[" + array + "]"));
  }

  byte[] call(String path, String json) {
    return post(path, json).getBytes(ISO_8859_1);
  }

  private String post(String path, String body, String... headers) {
    var request = new StringJoiner("\r\n");
    request
        .add("POST " + path + " HTTP/1.1")
        .add("Host: 127.0.0.1:" + port)
        .add("Authorization: Bearer " + token)
        .add("Content-Type: application/json")
        .add("Content-Length: " + body.length());
    Arrays.stream(headers).forEach(request::add);
    return request.add("").add(body).toString();
  }
}
