package dev.squirrelmq.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Page;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the API's records by field name. Only Jackson's streaming parser is loaded for
 * that: its data binding would take a good part of a node's start-up.
 */
public final class Json {
  /** How deep arrays and objects may nest in a request, a message's {@code data} included. */
  public static final int NESTING = 1000;

  static final JsonFactory FACTORY = new JsonFactory();

  private Json() {}

  /** Writes records, enums, instants and durations, and maps and collections of them. */
  public static byte[] write(Object value) {
    try (ByteArrayBuilder bytes = new ByteArrayBuilder()) {
      try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
        Printer.print(out, value);
      }
      return bytes.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Reads what a user wrote, and throws {@link SquirrelException.Invalid} for an unknown field or a
   * value of the wrong kind. No text at all is an empty object, a null is an absent field, and
   * settings may come with their resource's read-only fields.
   */
  public static <T> T read(byte[] json, Class<T> type) {
    if (type == Envelope.class) {
      return type.cast(Scanner.scan(json, Scanner.REQUEST_VALUES, Envelopes::read));
    }
    return Binder.STRICT.bind(Scanner.scan(json, Scanner.REQUEST_VALUES, Scanner::value), type);
  }

  /** Reads one envelope, or an array of them. */
  public static Batch readBatch(byte[] json) {
    return Scanner.scan(json, Scanner.REQUEST_VALUES, Envelopes::readBatch);
  }

  /** Applies a JSON merge patch (RFC 7396), and reads the result as strictly as a request. */
  public static <T> T patch(T present, byte[] patch, Class<T> type) {
    Object changes = Scanner.scan(patch, Scanner.REQUEST_VALUES, Scanner::value);
    return Binder.PATCHED.bind(MergePatch.apply(tree(write(present)), changes), type);
  }

  /** Reads what a node wrote, as a record or an array of records. Unknown fields are skipped. */
  public static <T> T readReply(byte[] json, Class<T> type) {
    return Binder.LENIENT.bind(tree(json), type);
  }

  /** Reads a list reply with items of the given type. */
  public static <T> Page<T> readPage(byte[] json, Class<T> itemType) {
    Listing listing = readReply(json, Listing.class);
    return new Page<>(
        listing.items().stream().map(item -> Binder.LENIENT.bind(item, itemType)).toList(),
        listing.next());
  }

  /**
   * Jackson's data binding, for trees and payloads. It writes the API's records as {@link #write}
   * does; read them with the methods of this class. It is shared: copy it to change its settings.
   */
  public static ObjectMapper mapper() {
    return Mapper.SHARED;
  }

  private static Object tree(byte[] json) {
    return Scanner.scan(json, Integer.MAX_VALUE, Scanner::value);
  }

  /**
   * What was sent to be published.
   *
   * @param array false for a single envelope, which is answered by a single object
   */
  public record Batch(List<Envelope> envelopes, boolean array) {}

  private record Listing(List<Object> items, @Nullable String next) {}
}
