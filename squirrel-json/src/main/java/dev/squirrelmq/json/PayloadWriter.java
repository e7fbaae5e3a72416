package dev.squirrelmq.json;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import com.fasterxml.jackson.databind.ser.DefaultSerializerProvider;
import com.fasterxml.jackson.databind.ser.ResolvableSerializer;
import com.fasterxml.jackson.databind.util.NameTransformer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Writes as a mapper does, but a class with {@link JsonTypeInfo} always gets its type id. Jackson
 * goes by the declared type, which for the elements of a {@code List<Payment>} is erased.
 */
final class PayloadWriter {
  private static final BeanSerializerModifier TYPE_IDS = new TypeIds();

  private final ObjectMapper mapper;

  /** Only this cache of serializers is copied: a subclass of ObjectMapper may refuse a copy. */
  private final DefaultSerializerProvider serializers;

  PayloadWriter(ObjectMapper mapper) {
    this.mapper = mapper;
    this.serializers = ((DefaultSerializerProvider) mapper.getSerializerProvider()).copy();
  }

  byte[] write(Object payload) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = mapper.createGenerator(bytes)) {
      serializers
          .createInstance(
              mapper.getSerializationConfig(),
              mapper.getSerializerFactory().withSerializerModifier(TYPE_IDS))
          .serializeValue(out, payload);
    }
    return bytes.toByteArray();
  }

  private static final class TypeIds extends BeanSerializerModifier {
    private static final long serialVersionUID = 1L;

    @Override
    public JsonSerializer<?> modifySerializer(
        SerializationConfig config, BeanDescription bean, JsonSerializer<?> usual) {
      return bean.getClassAnnotations().has(JsonTypeInfo.class)
          ? new WithTypeId(bean.getType(), usual, null)
          : usual;
    }
  }

  private static final class WithTypeId extends JsonSerializer<Object>
      implements ResolvableSerializer, ContextualSerializer {
    private final JavaType type;
    private final JsonSerializer<Object> usual;
    private @Nullable TypeSerializer typeId;

    @SuppressWarnings("unchecked") // It is given only values of its own type.
    WithTypeId(JavaType type, JsonSerializer<?> usual, @Nullable TypeSerializer typeId) {
      this.type = type;
      this.usual = (JsonSerializer<Object>) usual;
      this.typeId = typeId;
    }

    @Override
    public void resolve(SerializerProvider provider) throws JsonMappingException {
      typeId = provider.findTypeSerializer(type);
      if (usual instanceof ResolvableSerializer resolvable) {
        resolvable.resolve(provider);
      }
    }

    /** A property's own annotation decides, and may turn the type id off. */
    @Override
    public JsonSerializer<?> createContextual(
        SerializerProvider provider, @Nullable BeanProperty property) throws JsonMappingException {
      JsonSerializer<?> inPlace = provider.handleSecondaryContextualization(usual, property);
      return property != null && property.getAnnotation(JsonTypeInfo.class) != null
          ? inPlace
          : new WithTypeId(type, inPlace, typeId);
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      if (typeId == null) {
        usual.serialize(value, out, provider);
      } else {
        usual.serializeWithType(value, out, provider, typeId);
      }
    }

    @Override
    public void serializeWithType(
        Object value, JsonGenerator out, SerializerProvider provider, TypeSerializer declared)
        throws IOException {
      usual.serializeWithType(value, out, provider, declared);
    }

    @Override
    public JsonSerializer<Object> unwrappingSerializer(NameTransformer names) {
      return usual.unwrappingSerializer(names);
    }

    @Override
    public boolean isEmpty(SerializerProvider provider, Object value) {
      return usual.isEmpty(provider, value);
    }

    @Override
    public boolean usesObjectId() {
      return usual.usesObjectId();
    }
  }
}
