package dev.squirrelmq.protocol;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Project;
import dev.squirrelmq.testbed.Receiver;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds /openapi.json against the real routes and their real replies. */
class OpenApiTest extends OnANode {
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

  /** Without a broker these can only refuse. */
  private static final Set<String> NEED_A_BROKER = Set.of("makeAmqpCredentials");

  private static final String EMPTY_BODY_SIGNED =
      "8bb990c40a7d61cb97597a942125025be50ac8beb74436e3735b98893a7f6620";

  private final JsonNode document = new Api(node().url()).get("/openapi.json").ok();
  private final Set<String> called = new HashSet<>();

  @Test
  void everyPathTakesExactlyTheMethodsThatAreListed() {
    assertThat(document.get("openapi").asText()).startsWith("3.1");
    for (Operation operation : Operation.all(document)) {
      List<String> listed = new ArrayList<>();
      document.get("paths").get(operation.path()).fieldNames().forEachRemaining(listed::add);
      String allowed = api.send("OPTIONS", operation.pathTo("x"), "").expect(405).header("Allow");
      assertThat(allowed.toLowerCase(Locale.ROOT).split(", ", -1))
          .containsExactlyInAnyOrderElementsOf(listed);
    }
  }

  @Test
  void everyOperationAnswersAsItIsDescribed() {
    List.of(
            "getHealth",
            "getReadiness",
            "getMetrics",
            "getOpenApi",
            "getIdentity",
            "getOverview",
            "getHistory",
            "listAudit")
        .forEach(id -> call(id, "", ""));
    lifeOf("App", "described", "{maxPending: 5}", () -> {});
    lifeOf(
        "Source",
        "job",
        "{type: 'schedule', cron: '@yearly', zone: 'UTC', topic: 'job', data: {a: 1}, missed: 'all'}",
        () ->
            List.of("pauseSource", "resumeSource", "runSource").forEach(id -> call(id, "job", "")));
    lifeOf("Source", "hook", "{type: 'webhook', topic: 'a'}", this::postWebhooks);
    lifeOf(
        "Key",
        "shop",
        "{role: 'owner', tenants: null}",
        () -> {
          call("rotateKey", "shop", "{grace: '1m'}");
          call("makeAmqpCredentials", "shop", "");
        });
    try (Receiver receiver = Receiver.start()) {
      lifeOf(
          "Subscription",
          "hook",
          """
        {topics: ['none'], filter: {tenant: 't', when: 'true'}, transform: 'data',
         target: {type: 'http', url: '%s',
         auth: {type: 'basic', username: 'ann', password: 'secret'},
         successWhen: {pointer: '/code', oneOf: [0, 'ok']}}}
        """
              .formatted(receiver.url()),
          () -> call("rotateSecret", "hook", "{}"));
    }
    call("tryExpression", "", "{transform: '[data]', message: {topic: 'a', data: 1}}");
    call("declare", "all", PULL);
    call("compareSubscription", "all", PULL);
    publishAndSettle();
    operate();

    assertThat(called)
        .containsExactlyInAnyOrderElementsOf(
            Operation.all(document).stream().map(Operation::id).toList());
  }

  @Test
  void aGeneratedClientPublishesAndPulls(@TempDir Path folder) throws IOException {
    Path description = Files.writeString(folder.resolve("openapi.json"), document.toString());
    java(
        "-jar",
        Project.path("tests/protocol/target/openapi-generator.jar").toString(),
        "generate",
        "-i",
        description.toString(),
        "-o",
        folder.toString(),
        "-g",
        "java",
        "--library",
        "native",
        "--invoker-package",
        "generated",
        "--api-package",
        "generated.api",
        "--model-package",
        "generated.model",
        "-p",
        "openApiNullable=false,useJakartaEe=true",
        "--global-property",
        "apis,models,supportingFiles,apiTests=false,modelTests=false,apiDocs=false,modelDocs=false");
    String classPath = folder + File.pathSeparator + System.getProperty("java.class.path");
    java(
        "-m",
        "jdk.compiler/com.sun.tools.javac.Main",
        "-proc:none",
        "-d",
        folder.toString(),
        "-cp",
        classPath,
        "-sourcepath",
        folder.resolve("src/main/java").toString(),
        Project.path("tests/protocol/src/test/resources/PublishAndPull.java").toString());

    assertThat(
            java("-cp", classPath, "PublishAndPull", api.url(), node().adminToken(), api.appName()))
        .contains("pulled {\"order\":7}, stale []");
  }

  private void lifeOf(String kind, String name, String settings, Runnable use) {
    call("put" + kind, name, settings);
    call("get" + kind, name, "");
    call("patch" + kind, name, "{}");
    call("list" + kind + "s", "", "");
    use.run();
    call("delete" + kind, name, "");
  }

  private void postWebhooks() {
    call("compareSource", "hook", "{type: 'webhook', topic: 'a'}");
    call("postWebhook", call("rotateSource", "hook", "{}").get("path").asText(), "");
    String signed = "{verify: {scheme: 'hmac', secret: 'k', header: 'X-Signature'}}";
    String path = call("patchSource", "hook", signed).get("path").asText();
    call(api.header("X-Signature", EMPTY_BODY_SIGNED), "postSignedWebhook", path, "");
    api.post(path).expect(401);
    assertThat(call("getSource", "hook", "").has("lastRefusal")).isTrue();
  }

  private void publishAndSettle() {
    String id = call("publishBody", "a", "").get("id").asText();
    call("publish", "", "[{topic: 'a', bodyBase64: '/w==', tenant: 't', headers: {h: 'v'}}]");
    call("publishCloudEvents", "", "{specversion: '1.0', id: '1', source: '/s', type: 'a'}");
    call("sendTest", "all", "{topic: 'a', data: {n: 1}}");
    List<String> receipts =
        call("pull", "all", "{max: 4, wait: '60s'}").findValuesAsText("receipt");
    assertThat(receipts).hasSize(4);
    call("extend", "all", "{lease: '1m', receipts: ['" + receipts.get(0) + "', 'stale']}");
    call("skip", "all", "{receipts: ['stale']}");
    List<String> actions = List.of("reject", "nack", "ack", "release");
    for (int i = 0; i < actions.size(); i++) {
      call(actions.get(i), "all", "{receipts: ['" + receipts.get(i) + "']}");
    }
    assertThat(call("getTrace", id, "").at("/deliveries/0/attempts")).hasSize(1);
    call("getBody", id, "");
    String later = call("publish", "", "{topic: 'a', body: 'x', delay: '1h'}").get("id").asText();
    call("reschedule", later, "{delay: '2h'}");
    call("cancel", later, "");
    call("listMessages", "", "");
    call("erase", "", "{ids: ['" + later + "']}");
  }

  private void operate() {
    List.of("listDeliveries", "listDeadGroups", "pause", "resume")
        .forEach(id -> call(id, "all", ""));
    call("getRoutes", "", "");
    call("redrive", "all", "{all: true}");
    call("retryNow", "all", "{topic: '#', dryRun: true}");
    call("discard", "all", "{ids: [], state: 'dead'}");
    call("replay", "all", "{from: '2020-01-01T00:00:00Z', again: true}");
  }

  private JsonNode call(String id, String subject, String body) {
    return call(api, id, subject, body);
  }

  /**
   * Makes a call whose request and reply must both fit the document. A subject that starts with a
   * slash is the whole path.
   */
  private JsonNode call(Api as, String id, String subject, String body) {
    Operation operation =
        Operation.all(document).stream()
            .filter(each -> each.id().equals(id))
            .findFirst()
            .orElseThrow();
    called.add(id);
    Api caller = as;
    if (!body.isEmpty()) {
      Map.Entry<String, JsonNode> content =
          operation.definition().at("/requestBody/content").properties().iterator().next();
      assertFits(content.getValue().get("schema"), json(body), operation);
      caller = as.header("Content-Type", content.getKey());
    }
    String path =
        (subject.startsWith("/") ? subject : operation.pathTo(subject))
            + (id.equals("getRoutes") ? "?topic=a" : "");
    Api.Reply reply = caller.send(operation.method(), path, body.isEmpty() ? "" : json(body));
    assertThat(reply.status() < 300).as(reply.toString()).isNotEqualTo(NEED_A_BROKER.contains(id));

    JsonNode described =
        operation
            .definition()
            .get("responses")
            .get(reply.status() < 300 ? String.valueOf(reply.status()) : "default");
    assertThat(described).as(reply.toString()).isNotNull();
    if (reply.status() == 204 || described.get("content").has("*/*")) {
      return json("{}");
    }
    String type = reply.header("Content-Type").split(";", 2)[0];
    JsonNode value = type.endsWith("json") ? reply.json() : json("''");
    assertFits(described.get("content").get(type).get("schema"), value, operation);
    return value;
  }

  /** The document leaves room for later fields; here a field that it lacks is a fault. */
  private void assertFits(JsonNode schema, JsonNode value, Operation operation) {
    JsonNode components = document.get("components").deepCopy();
    for (JsonNode component : components.get("schemas")) {
      ((ObjectNode) component).remove("discriminator");
      ((ObjectNode) component).put("additionalProperties", !component.has("properties"));
    }
    String whole =
        ((ObjectNode) schema.deepCopy())
            .set("$defs", components.get("schemas"))
            .toString()
            .replace("#/components/schemas/", "#/$defs/");
    assertThat(SCHEMAS.getSchema(json(whole)).validate(value))
        .as("%s: %s", operation, value)
        .isEmpty();
  }

  private static String java(String... arguments) {
    List<String> command = new ArrayList<>(List.of(NodeProcess.java(), "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of(arguments));
    return ChildProcess.run(new ProcessBuilder(command));
  }
}
