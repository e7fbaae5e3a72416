package dev.squirrelmq.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Source;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Chooses a source's record by its {@code type}. Jackson's own type ids do not work on a value that
 * is flattened into its parent, as a source's settings are.
 */
final class SourceJson {
  private static final String DEFAULT_TYPE = "amqp";
  private static final Map<String, Class<? extends Source.Settings>> TYPES =
      new TreeMap<>(
          Map.of(
              "amqp",
              Source.Amqp.class,
              "kafka",
              Source.Kafka.class,
              "schedule",
              Source.Schedule.class,
              "webhook",
              Source.Webhook.class));

  private SourceJson() {}

  static SimpleModule module() {
    return new SimpleModule("squirrel-sources")
        .setMixInAnnotation(Source.Settings.class, WithType.class)
        .setMixInAnnotation(Source.Schedule.class, ScheduleData.Fields.class)
        .addDeserializer(Source.Settings.class, new ByType());
  }

  private static Class<? extends Source.Settings> recordFor(JsonNode type) {
    boolean absent = type.isMissingNode() || type.isNull();
    if (!absent && !type.isTextual()) {
      throw StrictBinding.wrongKind(ApiMapper.TARGET_TYPE, type, "a string");
    }
    String name = absent ? DEFAULT_TYPE : type.textValue();
    Class<? extends Source.Settings> record = TYPES.get(name.toLowerCase(Locale.ROOT));
    if (record == null) {
      throw Rules.broken(
          ApiMapper.TARGET_TYPE, name, "must be one of: " + String.join(", ", TYPES.keySet()));
    }
    return record;
  }

  @JsonPropertyOrder(ApiMapper.TARGET_TYPE)
  interface WithType {
    @JsonProperty(ApiMapper.TARGET_TYPE)
    String type();
  }

  private static final class ByType extends JsonDeserializer<Source.Settings> {
    @Override
    public Source.Settings deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      if (!(ExactJson.read(parser) instanceof ObjectNode fields)) {
        return (Source.Settings) context.handleUnexpectedToken(Source.Settings.class, parser);
      }
      Class<? extends Source.Settings> record = recordFor(fields.path(ApiMapper.TARGET_TYPE));
      fields.remove(ApiMapper.TARGET_TYPE);
      if (record == Source.Schedule.class) {
        ScheduleData.replaceWithText(fields);
      }
      return context.readTreeAsValue(fields, record);
    }
  }
}
