package dev.squirrelmq.acceptance;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Api.Reply;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Crosses every route with every kind of caller. The routes act on what the key "client" has made;
 * "other" is a second client key with the same rights, and "foreign" an owner key of another app. A
 * revoked key and a call without a token get 401 wherever a token is needed. The node has no
 * broker, so sources are refused even to those who may make them.
 */
class AccessMatrixTest extends Scenario {
  private static final String TABLE =
      """
      route                                       admin owner client other foreign body
      GET    /healthz                               200 200 200 200 200 public
      GET    /readyz                                200 200 200 200 200 public
      GET    /openapi.json                          200 200 200 200 200 public
      GET    /metrics                               200 403 403 403 403
      GET    /v1/me                                 200 200 200 200 200
      GET    /v1/overview                           200 200 200 200 200
      GET    /v1/history                            200 200 200 200 200
      GET    /v1/audit                              200 200 403 403 200
      GET    /v1/routes?topic=confidential          200 200 200 200 200
      POST   /v1/expressions/try                    200 200 200 200 200 {when: 'true', message: {body: 'x'}}
      GET    /v1/apps                               200 403 403 403 403
      GET    /v1/apps/{app}                         200 403 403 403 403
      PUT    /v1/apps/{app}                         200 403 403 403 403 {maxPending: 9}
      PATCH  /v1/apps/{app}                         200 403 403 403 403 {maxPending: 9}
      DELETE /v1/apps/{app}?force=true              204 403 403 403 403
      GET    /v1/keys                               200 200 403 403 200
      GET    /v1/keys/{name}                        200 200 403 403 404
      PUT    /v1/keys/{name}                        200 200 403 403 201 {role: 'owner'}
      PATCH  /v1/keys/{name}                        200 200 403 403 404 {role: 'owner'}
      DELETE /v1/keys/{name}                        204 204 403 403 404
      POST   /v1/keys/{name}/rotate                 200 200 403 403 404 {grace: '0s'}
      POST   /v1/keys/{name}/amqp-credentials       403 403 403 403 404
      GET    /v1/sources                            200 200 403 403 200
      GET    /v1/sources/{name}                     404 404 403 403 404
      PUT    /v1/sources/{name}                     400 400 403 403 400 {exchange: 'e', keys: ['k']}
      PATCH  /v1/sources/{name}                     404 404 403 403 404 {keys: ['k']}
      DELETE /v1/sources/{name}                     404 404 403 403 404
      POST   /v1/sources/{name}/compare             404 404 403 403 404 {exchange: 'e', keys: ['k']}
      POST   /v1/sources/{name}/pause               404 404 403 403 404
      POST   /v1/sources/{name}/resume              404 404 403 403 404
      POST   /v1/sources/{name}/run                 404 404 403 403 404
      POST   /v1/sources/{name}/rotate              404 404 403 403 404
      POST   /webhooks/{app}/{source}               404 404 404 404 404 public
      POST   /webhooks/{app}/{source}/{secret}      404 404 404 404 404 public
      POST   /v1/topics/{topic}/messages            202 202 202 202 202 {}
      POST   /v1/messages                           202 202 202 202 202 {topic: 'open', body: 'x'}
      POST   /v1/cloudevents                        202 202 202 202 202 {}
      GET    /v1/messages                           200 200 200 200 200
      GET    /v1/messages/{id}                      200 200 200 404 404
      GET    /v1/messages/{id}/body                 200 200 200 404 404
      POST   /v1/messages/{id}/cancel               200 200 200 404 404
      POST   /v1/messages/{id}/reschedule           200 200 200 404 404 {delay: '2h'}
      POST   /v1/erase                              200 200 403 403 200 {contains: 'confidential'}
      GET    /v1/subscriptions                      200 200 200 200 200
      GET    /v1/subscriptions/{name}               200 200 200 404 404
      PUT    /v1/subscriptions/{name}               200 200 200 404 201 {topics: ['a'], target: {type: 'pull'}}
      PATCH  /v1/subscriptions/{name}               200 200 200 404 404 {concurrency: 1}
      DELETE /v1/subscriptions/{name}?force=true    204 204 204 404 404
      POST   /v1/subscriptions/{name}/declare       200 200 200 404 201 {topics: ['a'], target: {type: 'pull'}}
      GET    /v1/subscriptions/{name}/deliveries    200 200 200 404 404
      GET    /v1/subscriptions/{name}/dead-groups   200 200 200 404 404
      POST   /v1/subscriptions/{name}/compare       200 200 200 404 404 {topics: ['a'], target: {type: 'pull'}}
      POST   /v1/subscriptions/{name}/pause         200 200 200 404 404
      POST   /v1/subscriptions/{name}/resume        200 200 200 404 404
      POST   /v1/subscriptions/{name}/rotate-secret 409 409 409 404 404
      POST   /v1/subscriptions/{name}/test          200 200 200 404 404 {topic: 'a', body: 'x'}
      POST   /v1/subscriptions/{name}/redrive       200 200 200 404 404 {all: true}
      POST   /v1/subscriptions/{name}/retry-now     200 200 200 404 404 {all: true}
      POST   /v1/subscriptions/{name}/discard       200 200 200 404 404 {all: true, state: 'pending'}
      POST   /v1/subscriptions/{name}/replay        200 200 200 404 404 {all: true}
      POST   /v1/subscriptions/{name}/pull          200 200 200 404 404
      POST   /v1/subscriptions/{name}/ack           200 200 200 404 404 {receipts: ['RECEIPT']}
      POST   /v1/subscriptions/{name}/nack          200 200 200 404 404 {receipts: ['RECEIPT']}
      POST   /v1/subscriptions/{name}/reject        200 200 200 404 404 {receipts: ['RECEIPT']}
      POST   /v1/subscriptions/{name}/extend        200 200 200 404 404 {receipts: ['RECEIPT'], lease: '2h'}
      POST   /v1/subscriptions/{name}/release       200 200 200 404 404 {receipts: ['RECEIPT']}
      POST   /v1/subscriptions/{name}/skip          200 200 200 404 404 {receipts: ['RECEIPT']}
      """;

  /** The name of both the client's key and its subscription. */
  private static final String NAME = "acme";

  private static final String RIGHTS = "publish: ['#'], subscribe: ['#']";

  private enum Who {
    ADMIN,
    OWNER,
    CLIENT,
    OTHER,
    FOREIGN
  }

  private record Row(String method, String path, Map<Who, Integer> statuses, String body) {
    static Row parse(String line) {
      List<String> cells = List.of((line + " ").split(" +", 8));
      Map<Who, Integer> statuses = new EnumMap<>(Who.class);
      for (Who who : Who.values()) {
        statuses.put(who, Integer.valueOf(cells.get(2 + statuses.size())));
      }
      return new Row(cells.get(0), cells.get(1), statuses, cells.get(7).strip());
    }

    int status(Who who) {
      return statuses.get(who);
    }

    /** A viewer reads what an owner reads, and is refused all else. */
    int statusForViewer(boolean bodies) {
      if (!bodies && path.endsWith("/body")) {
        return 403;
      }
      boolean reads = method.equals("GET") || path.equals("/v1/expressions/try");
      // A patch begins with a read, which may find nothing.
      boolean findsNothing = method.equals("PATCH") && status(Who.OWNER) == 404;
      return reads || findsNothing || !path.startsWith("/v1/") ? status(Who.OWNER) : 403;
    }

    boolean isPublic() {
      return body.equals("public");
    }

    @Override
    public String toString() {
      return method + " " + path.replaceFirst("\\?.*", "");
    }
  }

  /** An app in which the client has a subscription, a leased delivery and a scheduled message. */
  private record Fixture(Caller admin, Caller client, String leased, String receipt, String id) {
    static Fixture in(Caller admin) {
      Caller client = admin.newKey(NAME, RIGHTS);
      Subscriber own = client.subscribe(NAME, "topics: ['confidential']");
      String leased = client.publish("confidential", "confidential");
      String id = client.publish("confidential", "confidential", "delay: '1h'");
      return new Fixture(admin, client, leased, own.takeOne().receipt(), id);
    }

    Reply call(Row row, Caller caller) {
      String path =
          row.path()
              .replace("{app}", admin.api().appName())
              .replace("{name}", NAME)
              .replace("{source}", "none")
              .replace("{secret}", "none")
              .replace("{topic}", "open")
              .replace("{id}", id);
      Api api = caller.api();
      if (path.endsWith("/cloudevents")) {
        api = api.header("ce-specversion", "1.0").header("ce-id", "1");
        api = api.header("ce-source", "/test").header("ce-type", "open");
      }
      Object body = row.body().startsWith("{") ? json(row.body().replace("RECEIPT", receipt)) : "";
      return api.send(row.method(), path, body);
    }

    /** All that a stranger must leave as it is. */
    List<JsonNode> state() {
      ObjectNode subscription = (ObjectNode) client.get("/v1/subscriptions/" + NAME).ok();
      return List.of(
          admin.get(admin.appPath()).ok(),
          admin.get("/v1/keys/" + NAME).ok(),
          subscription.without("stats"),
          admin.trace(leased),
          admin.trace(id));
    }
  }

  static List<Row> rows() {
    return TABLE.lines().skip(1).map(Row::parse).toList();
  }

  @Test
  void everyRouteHasARow() {
    List<String> routes = new ArrayList<>();
    for (var path : app.get("/openapi.json").ok().get("paths").properties()) {
      path.getValue()
          .fieldNames()
          .forEachRemaining(
              method -> routes.add(method.toUpperCase(Locale.ROOT) + " " + path.getKey()));
    }

    assertThat(rows()).map(Row::toString).containsExactlyInAnyOrderElementsOf(routes);
  }

  @ParameterizedTest
  @MethodSource("rows")
  void strangersLearnNothingAndLikeViewersChangeNothing(Row row) {
    Fixture fixture = Fixture.in(app);
    Caller other = app.newKey("other", RIGHTS);
    Caller foreign = new Caller(node.newApp()).newKey("owner", "role: 'owner'");
    Caller viewer = app.newKey("viewer", "role: 'viewer'");
    Caller withoutBodies = app.newKey("without-bodies", "role: 'viewer', bodies: false");
    Caller revoked = app.newKey("revoked", "role: 'owner'");
    app.delete("/v1/keys/revoked").expect(204);
    List<JsonNode> before = fixture.state();

    int unknown = row.isPublic() ? row.status(Who.ADMIN) : 401;
    List<Reply> replies =
        List.of(
            fixture.call(row, other).expect(row.status(Who.OTHER)),
            fixture.call(row, foreign).expect(row.status(Who.FOREIGN)),
            fixture.call(row, revoked).expect(unknown),
            fixture.call(row, app.header("Authorization", null)).expect(unknown));

    assertThat(replies).map(Reply::text).noneMatch(text -> text.contains("confidential"));
    if (!row.path().contains("{name}")) {
      assertThat(replies).map(Reply::text).noneMatch(text -> text.contains(NAME));
    }
    fixture.call(row, viewer).expect(row.statusForViewer(true));
    fixture.call(row, withoutBodies).expect(row.statusForViewer(false));
    assertThat(fixture.state()).isEqualTo(before);
  }

  @ParameterizedTest
  @MethodSource("rows")
  void theAdminOwnersAndTheClientGetTheirDue(Row row) {
    for (Who who : List.of(Who.ADMIN, Who.OWNER, Who.CLIENT)) {
      Fixture fixture = Fixture.in(new Caller(node.newApp()));
      Caller caller =
          switch (who) {
            case ADMIN -> fixture.admin();
            case OWNER -> fixture.admin().newKey("owner", "role: 'owner'");
            default -> fixture.client();
          };

      Reply reply = fixture.call(row, caller);

      assertThat(reply.status()).as("%s: %s", who, reply).isEqualTo(row.status(who));
    }
  }
}
