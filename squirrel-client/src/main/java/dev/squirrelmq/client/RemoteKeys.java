package dev.squirrelmq.client;

import dev.squirrelmq.Key;
import dev.squirrelmq.Keys;
import dev.squirrelmq.json.Replies;
import dev.squirrelmq.json.Requests;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

final class RemoteKeys extends RemoteResources<Key.Settings, Key> implements Keys {
  RemoteKeys(ApiTransport endpoint) {
    super(endpoint, "keys", Key.class);
  }

  @Override
  public Key rotate(String name, @Nullable Duration grace) {
    return endpoint.send(action(name, "rotate").json(new Requests.Rotate(grace))).as(Key.class);
  }

  @Override
  public String amqpCredentials(String name) {
    return endpoint.send(action(name, "amqp-credentials")).as(Replies.AmqpCredentials.class).uri();
  }
}
