package dev.squirrelmq.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Api.Reply;
import org.junit.jupiter.api.Test;

class AppTest extends Scenario {
  @Test
  void theAdminActsInTheDefaultAppWhichCannotBeDeleted() {
    Api admin = node.admin();

    assertThat(admin.get("/v1/me").ok().get("app").asText()).isEqualTo("default");
    assertThat(admin.delete("/v1/apps/default?force=true").status()).isIn(400, 403, 409);
    assertThat(app.list("/v1/apps?limit=7", "name")).contains("default", app.api().appName());
    admin.app("missing").get("/v1/subscriptions").expect(404);
  }

  @Test
  void aKeyCannotNameAnotherApp() {
    Caller other = new Caller(node.newApp());
    other.subscribe("theirs");
    Caller owner = app.newKey("owner", "role: 'owner'");

    Reply reply =
        owner.header("Squirrel-App", other.api().appName()).get("/v1/subscriptions/theirs");

    assertThat(reply.status()).isIn(403, 404);
  }

  @Test
  void deletingAnAppWithWorkLeftNeedsForce() {
    String scheduled = app.publish("a", "x", "delay: '1h'");
    app.delete(app.appPath()).expect(409);
    app.post("/v1/messages/" + scheduled + "/cancel").expect(200);
    Subscriber work = app.subscribe("work");
    app.publish("a", "x");
    app.delete(app.appPath()).expect(409);
    work.settle("reject", work.takeOne());
    app.delete(app.appPath()).expect(409);
    work.count("discard", "all: true, state: 'dead'");

    app.delete(app.appPath()).expect(204);

    app.put(app.appPath()).expect(201);
  }

  @Test
  void aNewAppOfADeletedNameInheritsNothing() {
    Caller owner = app.newKey("owner", "role: 'owner'");
    app.subscribe("work");
    String id = app.publish("a", "x", "idempotencyKey: 'k'");
    app.publish("a", "x", "delay: '1s'");

    app.delete(app.appPath() + "?force=true").expect(204);
    app.put(app.appPath()).expect(201);

    owner.get("/v1/me").expect(401);
    app.get("/v1/messages/" + id).expect(404);
    assertThat(app.list("/v1/keys", "name")).isEmpty();
    assertThat(app.subscribe("work").pull("wait: '1500ms'")).isEmpty();
    assertThat(app.publish("a", "another", "idempotencyKey: 'k'")).isNotEqualTo(id);
  }
}
