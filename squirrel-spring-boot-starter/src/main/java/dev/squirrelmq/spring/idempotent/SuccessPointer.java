package dev.squirrelmq.spring.idempotent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.spring.Idempotent;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Tells a success from a failure that is reported inside a reply. */
public final class SuccessPointer {
  private SuccessPointer() {}

  /** Whether the reply holds, at the pointer, what the annotation's {@code repeatReply} does. */
  public static boolean accepts(Idempotent annotation, byte[] reply) {
    JsonNode wanted = wanted(annotation);
    JsonNode found = valueIn(reply, annotation);
    boolean numbers = wanted.isNumber() && found.isNumber();
    return numbers
        ? wanted.decimalValue().compareTo(found.decimalValue()) == 0
        : wanted.equals(found);
  }

  static boolean isUsable(Idempotent annotation) {
    return (annotation.successPointer().isEmpty() || annotation.successPointer().startsWith("/"))
        && wanted(annotation).isValueNode();
  }

  private static JsonNode wanted(Idempotent annotation) {
    return valueIn(annotation.repeatReply().getBytes(StandardCharsets.UTF_8), annotation);
  }

  private static JsonNode valueIn(byte[] json, Idempotent annotation) {
    try {
      return Json.mapper().readTree(json).at(annotation.successPointer());
    } catch (IOException notJson) {
      return MissingNode.getInstance();
    }
  }
}
