package dev.squirrelmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.squirrelmq.Body;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;

/** Tells JSON, text and other bytes apart. */
final class Bodies {
  private static final JsonFactory JSON = new JsonFactory();

  private Bodies() {}

  /** The bytes unchanged, under the content type that fits them. */
  static Body guess(byte[] bytes) {
    Optional<String> text = text(bytes);
    if (text.isEmpty()) {
      return Body.of(bytes, Body.BINARY);
    }
    String content = text.get().replaceFirst("^\uFEFF", "").strip();
    Optional<String> flaw = jsonFlaw(content);
    if (flaw.isPresent() && content.startsWith("{")) {
      throw CommandFailure.badInput(
          "the body starts like JSON, but: "
              + flaw.get()
              + "; to send it as it is, give --content-type, or --jsonl for a message per line");
    }
    boolean json = flaw.isEmpty() && (content.startsWith("{") || content.startsWith("["));
    return Body.of(bytes, json ? Body.JSON : Body.TEXT);
  }

  /** Why the text is not one JSON value. */
  static Optional<String> jsonFlaw(String text) {
    try (JsonParser parser = JSON.createParser(text)) {
      parser.nextToken();
      parser.skipChildren();
      return parser.nextToken() == null ? Optional.empty() : Optional.of("a second value follows");
    } catch (JsonProcessingException e) {
      return Optional.of(
          e.getOriginalMessage().replaceFirst(" \\((start marker|for \\w+ starting).*", ""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String forPeople(Body body) {
    return text(body.bytes()).orElse("(" + body + ")");
  }

  private static Optional<String> text(byte[] bytes) {
    try {
      return Optional.of(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString())
          .filter(text -> text.indexOf('\0') < 0);
    } catch (CharacterCodingException e) {
      return Optional.empty();
    }
  }
}
