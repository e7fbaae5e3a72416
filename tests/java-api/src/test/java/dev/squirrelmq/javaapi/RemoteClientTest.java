package dev.squirrelmq.javaapi;

import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.SquirrelClient;
import java.time.Duration;

class RemoteClientTest extends SquirrelContract {
  private static final SquirrelClient ADMIN = client(Fixture.NODE.adminToken());

  @Override
  Squirrel admin(String app) {
    return ADMIN.inApp(app);
  }

  @Override
  Squirrel as(String token) {
    return client(token);
  }

  private static SquirrelClient client(String token) {
    return SquirrelClient.builder(Fixture.NODE.url(), token).retryFor(Duration.ZERO).build();
  }
}
