package dev.squirrelmq.client;

import dev.squirrelmq.Body;
import dev.squirrelmq.Published;
import dev.squirrelmq.Saved;
import dev.squirrelmq.Source;
import dev.squirrelmq.Sources;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.json.Replies;
import dev.squirrelmq.json.Requests;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class RemoteSources extends RemoteResources<Source.Settings, Source> implements Sources {
  RemoteSources(ApiTransport endpoint) {
    super(endpoint, "sources", Source.class);
  }

  @Override
  public List<String> changedSecrets(String name, Source.Settings settings) {
    return endpoint
        .send(action(name, "compare").json(settings))
        .as(Replies.Comparison.class)
        .changedSecrets();
  }

  @Override
  public Source rotate(String name, @Nullable Duration grace) {
    return endpoint.send(action(name, "rotate").json(new Requests.Rotate(grace))).as(Source.class);
  }

  @Override
  public Saved<Source> put(String name, Source.Settings settings, @Nullable String ifVersion) {
    if (settings instanceof Source.Schedule schedule && schedule.data() != null) {
      // Text that is no JSON cannot be sent, so the node cannot refuse it.
      Json.tree("data", Body.json(schedule.data()).bytes());
    }
    return super.put(name, settings, ifVersion);
  }

  @Override
  public Source pause(String name) {
    return endpoint.send(action(name, "pause").repeatable()).as(Source.class);
  }

  @Override
  public Source resume(String name) {
    return endpoint.send(action(name, "resume").repeatable()).as(Source.class);
  }

  @Override
  public Published run(String name) {
    return endpoint.send(action(name, "run")).as(Published.class);
  }
}
