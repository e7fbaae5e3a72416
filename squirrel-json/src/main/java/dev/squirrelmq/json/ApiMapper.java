package dev.squirrelmq.json;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.LogicalType;
import dev.squirrelmq.DeliverySummary;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Expressions;
import dev.squirrelmq.Key;
import dev.squirrelmq.Message;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Page;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Source;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetAuth;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.WebhookVerification;
import java.time.Duration;
import java.util.List;

/**
 * Jackson, set up for the API's records. The records have no annotations, so that squirrel-api
 * needs no library. A client runs on its application's Jackson, so this class uses nothing newer
 * than Jackson 2.13.
 */
final class ApiMapper {
  /** The field that tells one kind of target, or of its auth, from another. */
  static final String TARGET_TYPE = "type";

  static final ObjectMapper SHARED = create();

  private ApiMapper() {}

  private static ObjectMapper create() {
    ObjectMapper mapper =
        JsonMapper.builder(ParserLimits.set(new JsonFactoryBuilder(), Integer.MAX_VALUE).build())
            .addModules(
                ScalarModule.create(), RecordModule.create(), SourceJson.module(), messages())
            .addMixIn(TargetSettings.class, TargetTypes.class)
            .addMixIn(TargetAuth.class, AuthTypes.class)
            .addMixIn(Page.class, SearchProgress.class)
            .addMixIn(TargetSettings.Batch.class, WaitField.class)
            .addMixIn(TargetSettings.SuccessWhen.class, NullsInList.class)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_VALUES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
            .build();
    List.of(
            Key.class,
            Key.Settings.class,
            Source.class,
            WebhookVerification.class,
            Subscription.class,
            SubscriptionSettings.class,
            TargetSettings.Amqp.class,
            TargetSettings.Http.class,
            DeliverySummary.class,
            Replies.Problem.class,
            Selection.class,
            Messages.Due.class,
            Trace.class,
            Trace.Leg.class,
            Trace.Attempt.class)
        .forEach(record -> mapper.addMixIn(record, OmittedWhenNull.class));
    refuseCoercion(mapper);
    return mapper;
  }

  /** A value of the wrong kind, such as "4" or 4.5 for a count, is refused and not converted. */
  private static void refuseCoercion(ObjectMapper mapper) {
    for (CoercionInputShape shape : CoercionInputShape.values()) {
      mapper.coercionConfigDefaults().setCoercion(shape, CoercionAction.Fail);
    }
    mapper
        .coercionConfigFor(LogicalType.Float)
        .setCoercion(CoercionInputShape.Integer, CoercionAction.TryConvert);
  }

  private static SimpleModule messages() {
    return new SimpleModule("squirrel-messages")
        .addSerializer(Envelope.class, new EnvelopeJson.Serializer())
        .addSerializer(Expressions.Result.class, new ExpressionJson.ResultSerializer())
        .addSerializer(Message.class, new MessageJson.Serializer())
        .addDeserializer(
            Message.class, new StdDelegatingDeserializer<>(new MessageJson.FromFields()));
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = TARGET_TYPE)
  @JsonSubTypes({
    @JsonSubTypes.Type(name = "http", value = TargetSettings.Http.class),
    @JsonSubTypes.Type(name = "pull", value = TargetSettings.Pull.class),
    @JsonSubTypes.Type(name = "amqp", value = TargetSettings.Amqp.class),
    @JsonSubTypes.Type(name = "kafka", value = TargetSettings.Kafka.class)
  })
  interface TargetTypes {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = TARGET_TYPE)
  @JsonSubTypes({
    @JsonSubTypes.Type(name = "oauth2", value = TargetAuth.OAuth2.class),
    @JsonSubTypes.Type(name = "basic", value = TargetAuth.Basic.class)
  })
  interface AuthTypes {}

  /** Fields that only some values of their record have. All others are written even when null. */
  interface OmittedWhenNull {
    @JsonInclude(NON_NULL)
    Object token();

    @JsonInclude(NON_NULL)
    Object secret();

    @JsonInclude(NON_NULL)
    Object rejections();

    @JsonInclude(NON_NULL)
    Object bodies();

    @JsonInclude(NON_NULL)
    Object passive();

    @JsonInclude(NON_NULL)
    Object queue();

    @JsonInclude(NON_NULL)
    Object exchange();

    @JsonInclude(NON_NULL)
    Object auth();

    @JsonInclude(NON_NULL)
    Object tls();

    @JsonInclude(NON_NULL)
    Object batch();

    @JsonInclude(NON_NULL)
    Object skipped();

    @JsonInclude(NON_NULL)
    Object violation();

    @JsonInclude(NON_NULL)
    Object graceUntil();

    @JsonInclude(NON_NULL)
    Object pauseReason();

    @JsonInclude(NON_NULL)
    Object nextRetryAt();

    @JsonInclude(NON_NULL)
    Object blockedBy();

    @JsonInclude(NON_NULL)
    Object cancelledBy();

    @JsonInclude(NON_NULL)
    Object ifDeliverAt();

    @JsonInclude(NON_NULL)
    Object asOf();

    @JsonInclude(NON_NULL)
    Object atMost();

    @JsonInclude(NON_NULL)
    Object lastResponse();

    @JsonInclude(NON_NULL)
    Object path();

    @JsonInclude(NON_NULL)
    Object lastRefusal();

    @JsonInclude(NON_NULL)
    Object paused();

    @JsonInclude(NON_NULL)
    Object next();

    @JsonInclude(NON_NULL)
    Object header();

    @JsonInclude(NON_NULL)
    Object algorithm();

    @JsonInclude(NON_NULL)
    Object encoding();

    @JsonInclude(NON_NULL)
    Object prefix();
  }

  /** Only the page of a search has this field. */
  interface SearchProgress {
    @JsonInclude(NON_NULL)
    Object searchedTo();
  }

  /** A record cannot have a component named {@code wait}. */
  abstract static class WaitField {
    @JsonCreator
    WaitField(@JsonProperty("max") Integer max, @JsonProperty("wait") Duration maxWait) {}

    @JsonProperty("wait")
    abstract Duration maxWait();
  }

  /** The one list in which null is a value. Jackson 2.13 reads this only from a constructor. */
  abstract static class NullsInList {
    NullsInList(String pointer, @JsonSetter(contentNulls = Nulls.SET) List<Object> oneOf) {}
  }
}
