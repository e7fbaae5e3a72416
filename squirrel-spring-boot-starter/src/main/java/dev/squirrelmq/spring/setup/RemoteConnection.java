package dev.squirrelmq.spring.setup;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.SquirrelClient;
import java.time.Duration;

/** A connection to the node at {@code squirrel.url}. */
record RemoteConnection(SquirrelClient squirrel, SquirrelClient withoutRetries)
    implements NodeConnection, AutoCloseable {
  private static final Duration SHORT_TIMEOUT = Duration.ofSeconds(10);

  static RemoteConnection of(SquirrelProperties settings, PayloadCodec codec) {
    String token = settings.token();
    if (token == null || token.isBlank()) {
      throw new SetupException(
          "squirrel.url is set, but squirrel.token is not.",
          "Set squirrel.token (SQUIRREL_TOKEN) to the token of a key, or to the admin token.");
    }
    try {
      SquirrelClient.Builder client =
          SquirrelClient.builder(requireNonNull(settings.url()), token)
              .app(settings.app())
              .codec(codec);
      return new RemoteConnection(
          client.timeout(settings.timeout()).retryFor(settings.retryFor()).build(),
          client.timeout(SHORT_TIMEOUT).retryFor(Duration.ZERO).build());
    } catch (SquirrelException.Invalid e) {
      throw new SetupException(
          "Squirrel's " + e.detail() + ".", "Correct that squirrel.* setting.");
    }
  }

  @Override
  public String mode() {
    return "standalone";
  }

  @Override
  public void close() {
    squirrel.close();
    withoutRetries.close();
  }
}
