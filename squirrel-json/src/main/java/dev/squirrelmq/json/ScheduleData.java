package dev.squirrelmq.json;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import java.io.IOException;
import java.util.Set;

/** A schedule's {@code data} is any JSON value on the wire, and its source text in the record. */
final class ScheduleData {
  private static final String FIELD = "data";

  /** Leaves room for the lists and files in which a source is nested. */
  private static final int DEEPEST = 32;

  private ScheduleData() {}

  /** Reads a source's fields from a request, without rounding the numbers in its data. */
  static JsonNode readSource(RequestParser parser) throws IOException {
    JsonNode source = parser.value(Set.of(FIELD));
    if (source.get(FIELD) instanceof POJONode raw) {
      ((ObjectNode) source).set(FIELD, checked(((RawValue) raw.getPojo()).bytes()));
    }
    return source;
  }

  static void replaceWithText(ObjectNode schedule) {
    if (schedule.hasNonNull(FIELD)) {
      schedule.put(FIELD, schedule.get(FIELD).toString());
    }
  }

  private static JsonNode checked(byte[] json) {
    // Before the tree is built, since a tree takes far more memory than its text.
    Rules.scheduleBody(FIELD, new String(json, UTF_8));
    JsonNode data = ExactJson.read(FIELD, json);
    if (depth(data) > DEEPEST) {
      throw new SquirrelException.Invalid(FIELD + " may be nested at most " + DEEPEST + " deep");
    }
    Rules.scheduleBody(FIELD, data.toString());
    return data;
  }

  private static int depth(JsonNode value) {
    int inside = 0;
    for (JsonNode child : value) {
      inside = Math.max(inside, depth(child));
    }
    return value.isContainerNode() ? inside + 1 : 0;
  }

  interface Fields {
    @JsonInclude(NON_NULL)
    @JsonSerialize(using = AsValue.class)
    String data();

    @JsonInclude(NON_NULL)
    String body();
  }

  /** Checks as a request is checked, so that nothing is stored that cannot be read back. */
  static final class AsValue extends JsonSerializer<String> {
    @Override
    public void serialize(String json, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      provider.defaultSerializeValue(checked(json.getBytes(UTF_8)), out);
    }
  }
}
