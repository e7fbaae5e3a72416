package dev.squirrelmq.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.util.NameTransformer;
import dev.squirrelmq.Message;
import dev.squirrelmq.Source;
import dev.squirrelmq.TargetAuth;
import dev.squirrelmq.TargetSettings;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Two things that Jackson does not do for records. It reports an unknown field only after the
 * constructor has run, so a misspelt name would be refused as a missing one. And before version
 * 2.19 it cannot read a component that is flattened into its parent.
 */
final class RecordModule {
  private RecordModule() {}

  static SimpleModule create() {
    return new SimpleModule("squirrel-records")
        .setSerializerModifier(new Writing())
        .setDeserializerModifier(new Reading());
  }

  private static final class Writing extends BeanSerializerModifier {
    private static final long serialVersionUID = 1L;

    @Override
    public List<BeanPropertyWriter> changeProperties(
        SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> fields) {
      Class<?> type = bean.getBeanClass();
      RecordComponent flattened = type.isRecord() ? RecordFields.flattened(type) : null;
      if (flattened != null) {
        fields.replaceAll(
            field ->
                field.getName().equals(flattened.getName())
                    ? field.unwrappingWriter(NameTransformer.NOP)
                    : field);
      }
      return fields;
    }
  }

  private static final class Reading extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1L;

    @Override
    public JsonDeserializer<?> modifyDeserializer(
        DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> own) {
      Class<?> type = bean.getBeanClass();
      if (type == TargetSettings.class || type == TargetAuth.class) {
        return new TargetDeserializer(own);
      }
      // An envelope's fields have no constructor that checks them, and publishing is a hot path.
      return type.isRecord() && type != Message.class && type != EnvelopeJson.Fields.class
          ? new RecordDeserializer(own)
          : own;
    }
  }

  @SuppressWarnings("serial") // Mappers are never serialized.
  private static final class RecordDeserializer extends DelegatingDeserializer {
    private final List<String> accepted = RecordFields.accepted(handledType());
    private final List<String> names = RecordFields.names(handledType());
    private final @Nullable RecordComponent flattened = RecordFields.flattened(handledType());

    RecordDeserializer(JsonDeserializer<?> own) {
      super(own);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> own) {
      return new RecordDeserializer(own);
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      boolean strict = context.isEnabled(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
      if (!strict && flattened == null) {
        return super.deserialize(parser, context);
      }
      JsonNode value =
          handledType() == Source.class ? ExactJson.read(parser) : context.readTree(parser);
      if (!(value instanceof ObjectNode fields)) {
        return context.handleUnexpectedToken(handledType(), parser);
      }
      for (Iterator<String> given = fields.fieldNames(); strict && given.hasNext(); ) {
        String name = given.next();
        if (!accepted.contains(name)) {
          throw UnrecognizedPropertyException.from(parser, handledType(), name, List.of());
        }
      }
      fields.retain(names);
      if (flattened != null) {
        List<String> inner = RecordFields.names(flattened.getType());
        ObjectNode component = fields.deepCopy().retain(inner);
        fields.remove(inner).set(flattened.getName(), component);
      }
      try (JsonParser tree = fields.traverse(parser.getCodec())) {
        tree.nextToken();
        return super.deserialize(tree, context);
      }
    }
  }

  /** Jackson would also take a target in the form {@code ["pull", {}]}. */
  private static final class TargetDeserializer extends DelegatingDeserializer {
    private static final long serialVersionUID = 1L;

    TargetDeserializer(JsonDeserializer<?> own) {
      super(own);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> own) {
      return new TargetDeserializer(own);
    }

    @Override
    public Object deserializeWithType(
        JsonParser parser, DeserializationContext context, TypeDeserializer types)
        throws IOException {
      return parser.isExpectedStartObjectToken()
          ? super.deserializeWithType(parser, context, types)
          : context.handleUnexpectedToken(handledType(), parser);
    }
  }
}
