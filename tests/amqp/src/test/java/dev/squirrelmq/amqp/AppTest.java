package dev.squirrelmq.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.Wait;
import java.net.URI;
import org.junit.jupiter.api.Test;

class AppTest extends SharedNode {
  private final Api management = RabbitMq.shared().management();

  @Test
  void anOwnersCredentialsWorkInItsAppAloneAndGoWithItsKey() {
    Api app = newApp();
    Calls owner = new Calls(key(app, "owner"));
    owner.subscribe(name, Calls.queue(name, false));
    squirrel.subscribe(name, Calls.push(receiver));
    String uri = credentials(owner.api());

    try (Peer confined = new Peer(uri)) {
      assertThat(uri).endsWith("/squirrel." + name);
      confined.send("squirrel", name, "inside");
      assertThat(Peer.text(confined.take(name))).isEqualTo("inside");
      assertThat(receiver.requests()).isEmpty();
      assertThatThrownBy(() -> new Peer(uri.replaceFirst("/[^/]+$", "/%2F")).close())
          .hasStackTraceContaining("NOT_ALLOWED");

      app.delete("/v1/keys/owner").expect(204);

      Wait.until(confined::isOpen, open -> !open);
      assertThatThrownBy(() -> new Peer(uri).close()).hasStackTraceContaining("ACCESS_REFUSED");
    }
  }

  @Test
  void aClientKeyGetsNoCredentialsTargetOrSource() {
    Api client = admin.token(token(admin, name, "{subscribe: ['#']}"));
    JsonNode subscription = Api.json("{topics: ['a'], target: %s}", Calls.queue(name, false));

    client.put("/v1/subscriptions/" + name, subscription).expect(403);
    client.put("/v1/sources/" + name, Api.json("{exchange: 'amq.topic', keys: ['#']}")).expect(403);
    assertThat(admin.post("/v1/keys/" + name + "/amqp-credentials").status()).isBetween(400, 409);
  }

  @Test
  void aDeletedAppTakesItsVirtualHostAndUsersAlong() {
    Api app = newApp();
    String user = URI.create(credentials(key(app, "owner"))).getUserInfo().split(":", 2)[0];
    management.get("/api/users/" + user).expect(200);

    admin.delete("/v1/apps/" + name).expect(204);

    Wait.until(() -> management.get("/api/vhosts/squirrel." + name).status(), code -> code == 404);
    Wait.until(() -> management.get("/api/users/" + user).status(), code -> code == 404);
  }

  @Test
  void aVirtualHostThatSomeoneElseMadeOutlivesItsApp() {
    management.put("/api/vhosts/squirrel." + name, "{}").expect(201);
    String user = URI.create(credentials(key(newApp(), "owner"))).getUserInfo().split(":", 2)[0];

    admin.delete("/v1/apps/" + name).expect(204);

    Wait.until(() -> management.get("/api/users/" + user).status(), code -> code == 404);
    // Virtual hosts are cleared in rounds, so the first app's round is over when a later app's host
    // has gone.
    String later = name + "-later";
    admin.put("/v1/apps/" + later, "{}").expect(201);
    Wait.until(() -> management.get("/api/vhosts/squirrel." + later).status(), code -> code == 200);
    admin.delete("/v1/apps/" + later).expect(204);
    Wait.until(() -> management.get("/api/vhosts/squirrel." + later).status(), code -> code == 404);
    management.get("/api/vhosts/squirrel." + name).expect(200);
  }

  private static Api key(Api app, String role) {
    return app.token(token(app, role, "{role: '" + role + "'}"));
  }

  private static String token(Api app, String key, String settings) {
    return app.put("/v1/keys/" + key, Api.json(settings)).expect(201).json().get("token").asText();
  }

  private static String credentials(Api owner) {
    return owner.post("/v1/keys/owner/amqp-credentials").ok().get("uri").asText();
  }
}
