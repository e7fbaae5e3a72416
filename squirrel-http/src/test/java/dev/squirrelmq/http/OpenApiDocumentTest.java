package dev.squirrelmq.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.App;
import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.DeadGroup;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.DeliverySummary;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Erasure;
import dev.squirrelmq.Expressions;
import dev.squirrelmq.History;
import dev.squirrelmq.Identity;
import dev.squirrelmq.Key;
import dev.squirrelmq.Message;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Overview;
import dev.squirrelmq.Published;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Source;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetAuth;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.TargetTls;
import dev.squirrelmq.Trace;
import dev.squirrelmq.Violation;
import dev.squirrelmq.WebhookReply;
import dev.squirrelmq.WebhookVerification;
import dev.squirrelmq.engine.Gateway;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.json.Replies;
import dev.squirrelmq.json.Requests;
import dev.squirrelmq.json.Scalars;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Holds openapi.json to the routes and the records. tests/protocol holds it to real replies. */
class OpenApiDocumentTest {
  private static final JsonNode DOCUMENT = Json.readReply(NodeRoutes.readOpenApi(), JsonNode.class);
  private static final JsonNode SCHEMAS = DOCUMENT.at("/components/schemas");

  private static final Map<String, Class<?>> RECORDS =
      Map.ofEntries(
          entry("AmqpCredentials", Replies.AmqpCredentials.class),
          entry("AmqpTarget", TargetSettings.Amqp.class),
          entry("App", App.class),
          entry("AppSettings", App.Settings.class),
          entry("AuditChange", AuditEntry.Change.class),
          entry("AuditEntry", AuditEntry.class),
          entry("BasicAuth", TargetAuth.Basic.class),
          entry("Comparison", Replies.Comparison.class),
          entry("Count", Replies.Count.class),
          entry("DeadGroup", DeadGroup.class),
          entry("Deliveries", Replies.Deliveries.class),
          entry("Delivery", Delivery.class),
          entry("DeliverySummary", DeliverySummary.class),
          entry("DiscardRequest", Requests.Discard.class),
          entry("Due", Messages.Due.class),
          entry("Envelope", Envelope.class),
          entry("Erasure", Erasure.class),
          entry("ExpressionResult", Expressions.Result.class),
          entry("ExpressionTrial", Expressions.Trial.class),
          entry("ExtendRequest", Requests.Extend.class),
          entry("Health", NodeRoutes.Health.class),
          entry("History", History.class),
          entry("HistoryInterval", History.Interval.class),
          entry("HttpTarget", TargetSettings.Http.class),
          entry("Identity", Identity.class),
          entry("KafkaTarget", TargetSettings.Kafka.class),
          entry("Key", Key.class),
          entry("KeyFilter", Key.Filter.class),
          entry("KeySettings", Key.Settings.class),
          entry("Message", Message.class),
          entry("NackRequest", Requests.Nack.class),
          entry("OAuth2Auth", TargetAuth.OAuth2.class),
          entry("Overview", Overview.class),
          entry("Problem", Replies.Problem.class),
          entry("Published", Published.class),
          entry("PullRequest", Requests.Pull.class),
          entry("PullTarget", TargetSettings.Pull.class),
          entry("Readiness", Gateway.Readiness.class),
          entry("ReceiptsRequest", Requests.Receipts.class),
          entry("RejectRequest", Requests.Reject.class),
          entry("ReplayRequest", Requests.Replay.class),
          entry("RetryPolicy", RetryPolicy.class),
          entry("RotateRequest", Requests.Rotate.class),
          entry("Routes", Replies.Routes.class),
          entry("Selection", Selection.class),
          entry("Source", Source.class),
          entry("SourceRefusal", Source.Refusal.class),
          entry("SourceSettings", Source.Settings.class),
          entry("Violation", Violation.class),
          entry("WebhookReply", WebhookReply.class),
          entry("WebhookVerification", WebhookVerification.class),
          entry("Stale", Replies.Stale.class),
          entry("Subscription", Subscription.class),
          entry("SubscriptionSettings", SubscriptionSettings.class),
          entry("SubscriptionSettingsFilter", SubscriptionSettings.Filter.class),
          entry("SubscriptionStats", Subscription.Stats.class),
          entry("SuccessWhen", TargetSettings.SuccessWhen.class),
          entry("TargetBatch", TargetSettings.Batch.class),
          entry("TargetTls", TargetTls.class),
          entry("Trace", Trace.class),
          entry("TraceAttempt", Trace.Attempt.class),
          entry("TraceLeg", Trace.Leg.class));

  static final Set<String> SCHEMA_NAMES = RECORDS.keySet();
  static final List<ApiRoute> ROUTES = routes();

  @Test
  void itListsExactlyTheRoutesThatAreServed() {
    Stream<String> listed =
        DOCUMENT
            .get("paths")
            .propertyStream()
            .flatMap(path -> names(path.getValue()).map(method -> method + " " + path.getKey()));

    assertThat(listed)
        .containsExactlyInAnyOrderElementsOf(
            ROUTES.stream().map(route -> method(route) + " " + route.path).toList());
  }

  @ParameterizedTest
  @FieldSource("ROUTES")
  void anOperationHasTheParametersAndTheSecurityOfItsRoute(ApiRoute route) {
    JsonNode operation = DOCUMENT.get("paths").path(route.path).path(method(route));

    assertThat(parameters(operation, "query")).containsExactlyInAnyOrderElementsOf(route.query);
    assertThat(parameters(operation, "path"))
        .isEqualTo(
            Pattern.compile("\\{(\\w+)}")
                .matcher(route.path)
                .results()
                .map(found -> found.group(1))
                .toList());
    assertThat(operation.has("security")).isEqualTo(route.open != null || route.isWebhook);
    assertThat(parameters(operation, "header"))
        .filteredOn(name -> name.startsWith("Squirrel-") && !name.equals(RequestHead.APP))
        .isEqualTo(route.takesOptions ? PublishHeaders.OPTIONS : List.of());
  }

  @Test
  void everySchemaHasARecord() {
    assertThat(
            names(SCHEMAS)
                .filter(name -> !name.endsWith("Page") && !SCHEMAS.get(name).has("oneOf")))
        .containsExactlyInAnyOrderElementsOf(SCHEMA_NAMES);
  }

  @ParameterizedTest
  @FieldSource("SCHEMA_NAMES")
  void aSchemaHasTheFieldsAndTheEnumValuesOfItsRecord(String name) {
    JsonNode fields = SCHEMAS.get(name).get("properties");

    assertThat(names(fields)).containsExactlyInAnyOrderElementsOf(knownFields(name));
    Class<?> record = RECORDS.get(name);
    for (RecordComponent component :
        record.isRecord() ? record.getRecordComponents() : new RecordComponent[0]) {
      if (component.getType().isEnum()) {
        assertThat(fields.get(component.getName()).get("enum").valueStream())
            .filteredOn(JsonNode::isTextual)
            .extracting(JsonNode::asText)
            .isEqualTo(
                Stream.of(component.getType().getEnumConstants())
                    .map(constant -> Scalars.name((Enum<?>) constant))
                    .toList());
      }
    }
  }

  /** A schema with several types has the fields of them all. */
  private static Set<String> knownFields(String schema) {
    JsonNode types = SCHEMAS.get(schema).at("/properties/type/enum");
    Stream<String> requests =
        types.isEmpty()
            ? Stream.of("{\"?\":1}")
            : types.valueStream().map(type -> "{\"type\":" + type + ",\"?\":1}");
    return requests
        .flatMap(json -> listedInRefusal(json, RECORDS.get(schema)))
        .collect(Collectors.toSet());
  }

  /** The refusal of an unknown field lists the fields that the record has. */
  private static Stream<String> listedInRefusal(String json, Class<?> record) {
    Throwable refusal = catchThrowable(() -> Json.read(json.getBytes(UTF_8), record));
    return Stream.of(refusal.getMessage().replaceFirst(".*; known: ", "").split(", ", -1));
  }

  private static List<String> parameters(JsonNode operation, String place) {
    return operation
        .path("parameters")
        .valueStream()
        .filter(parameter -> parameter.get("in").asText().equals(place))
        .map(parameter -> parameter.get("name").asText())
        .toList();
  }

  private static Stream<String> names(JsonNode object) {
    return object.propertyStream().map(Map.Entry::getKey);
  }

  private static String method(ApiRoute route) {
    return route.method.name().toLowerCase(Locale.ROOT);
  }

  /** Listing the routes asks the engine for nothing but the largest body's size. */
  private static List<ApiRoute> routes() {
    Object gateway =
        Proxy.newProxyInstance(
            Gateway.class.getClassLoader(),
            new Class<?>[] {Gateway.class},
            (proxy, method, arguments) -> 1);
    HttpApi.Options options = new HttpApi.Options("localhost", 0, null, null, null, () -> "", null);
    return new ApiRouter((Gateway) gateway, options).all();
  }
}
