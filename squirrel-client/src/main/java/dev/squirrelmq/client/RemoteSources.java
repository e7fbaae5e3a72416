package dev.squirrelmq.client;

import dev.squirrelmq.Source;
import dev.squirrelmq.Sources;
import dev.squirrelmq.json.Requests;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

final class RemoteSources extends RemoteResources<Source.Settings, Source> implements Sources {
  RemoteSources(ApiTransport endpoint) {
    super(endpoint, "sources", Source.class);
  }

  @Override
  public Source rotate(String name, @Nullable Duration grace) {
    return endpoint.send(action(name, "rotate").json(new Requests.Rotate(grace))).as(Source.class);
  }
}
