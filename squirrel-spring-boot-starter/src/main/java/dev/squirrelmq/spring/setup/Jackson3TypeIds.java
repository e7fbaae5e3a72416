package dev.squirrelmq.spring.setup;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.util.NameTransformer;

/**
 * Gives a class with {@link JsonTypeInfo} its type id wherever it stands. Jackson goes by the
 * declared type, which for the elements of a {@code List<Payment>} is erased.
 */
final class Jackson3TypeIds extends ValueSerializerModifier {
  private static final long serialVersionUID = 1L;

  /** A copy of the mapper that writes these ids. */
  static JsonMapper addTo(JsonMapper mapper) {
    return mapper
        .rebuild()
        .addModule(
            new SimpleModule("squirrel-type-ids").setSerializerModifier(new Jackson3TypeIds()))
        .build();
  }

  @Override
  public ValueSerializer<?> modifySerializer(
      SerializationConfig config, BeanDescription.Supplier bean, ValueSerializer<?> usual) {
    return bean.getClassAnnotations().has(JsonTypeInfo.class)
        ? new WithTypeId(bean.getType(), usual, null)
        : usual;
  }

  private static final class WithTypeId extends ValueSerializer<Object> {
    private final JavaType type;
    private final ValueSerializer<Object> usual;
    private @Nullable TypeSerializer typeId;

    @SuppressWarnings("unchecked") // It is given only values of its own type.
    WithTypeId(JavaType type, ValueSerializer<?> usual, @Nullable TypeSerializer typeId) {
      this.type = type;
      this.usual = (ValueSerializer<Object>) usual;
      this.typeId = typeId;
    }

    @Override
    public void resolve(SerializationContext context) {
      typeId = context.findTypeSerializer(type);
      usual.resolve(context);
    }

    /** A property's own annotation decides, and may turn the type id off. */
    @Override
    public ValueSerializer<?> createContextual(
        SerializationContext context, @Nullable BeanProperty property) {
      ValueSerializer<?> inPlace = usual.createContextual(context, property);
      return property != null && property.getAnnotation(JsonTypeInfo.class) != null
          ? inPlace
          : new WithTypeId(type, inPlace, typeId);
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializationContext context) {
      if (typeId == null) {
        usual.serialize(value, out, context);
      } else {
        usual.serializeWithType(value, out, context, typeId);
      }
    }

    @Override
    public void serializeWithType(
        Object value, JsonGenerator out, SerializationContext context, TypeSerializer declared) {
      usual.serializeWithType(value, out, context, declared);
    }

    @Override
    public ValueSerializer<Object> unwrappingSerializer(NameTransformer names) {
      return usual.unwrappingSerializer(names);
    }

    @Override
    public boolean isEmpty(SerializationContext context, Object value) {
      return usual.isEmpty(context, value);
    }

    @Override
    public boolean usesObjectId() {
      return usual.usesObjectId();
    }
  }
}
