package dev.squirrelmq.client;

import dev.squirrelmq.DeadGroup;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.DeliverySummary;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Published;
import dev.squirrelmq.Saved;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.Subscriptions;
import dev.squirrelmq.json.Replies;
import dev.squirrelmq.json.Requests;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class RemoteSubscriptions extends RemoteResources<SubscriptionSettings, Subscription>
    implements Subscriptions {
  /** The node answers only when it has processed the whole selection. */
  static final Duration LONGEST_SELECTION = Duration.ofHours(1);

  RemoteSubscriptions(ApiTransport endpoint) {
    super(endpoint, "subscriptions", Subscription.class);
  }

  @Override
  public Saved<Subscription> declare(String name, SubscriptionSettings settings) {
    return saved(action(name, "declare").json(settings).repeatable());
  }

  @Override
  public Subscription pause(String name) {
    return endpoint.send(action(name, "pause").repeatable()).as(Subscription.class);
  }

  @Override
  public Subscription resume(String name) {
    return endpoint.send(action(name, "resume").repeatable()).as(Subscription.class);
  }

  @Override
  public List<String> changedSecrets(String name, SubscriptionSettings settings) {
    return endpoint
        .send(action(name, "compare").json(settings))
        .as(Replies.Comparison.class)
        .changedSecrets();
  }

  @Override
  public Subscription rotateSecret(String name, @Nullable Duration grace) {
    return endpoint
        .send(action(name, "rotate-secret").json(new Requests.Rotate(grace)))
        .as(Subscription.class);
  }

  @Override
  public long redrive(String name, Selection selection) {
    return count(name, "redrive", selection);
  }

  @Override
  public long retryNow(String name, Selection selection) {
    return count(name, "retry-now", selection);
  }

  @Override
  public long discard(String name, DeliveryState state, Selection selection) {
    return count(name, "discard", new Requests.Discard(selection, state));
  }

  @Override
  public long replay(String name, Selection selection, boolean again) {
    return count(name, "replay", new Requests.Replay(selection, again));
  }

  @Override
  public Page<DeliverySummary> deliveries(
      String name, @Nullable DeliveryState state, Paging paging) {
    ApiRequest call = ApiRequest.get("subscriptions", checked(name), "deliveries");
    return endpoint.send(call.query("state", state).paging(paging)).pageOf(DeliverySummary.class);
  }

  @Override
  public List<DeadGroup> deadGroups(String name) {
    ApiRequest call = ApiRequest.get("subscriptions", checked(name), "dead-groups");
    return endpoint.send(call).pageOf(DeadGroup.class).items();
  }

  @Override
  public List<DeadGroup> deadGroupsByResponse(String name) {
    ApiRequest call = ApiRequest.get("subscriptions", checked(name), "dead-groups");
    return endpoint.send(call.query("by", "response")).pageOf(DeadGroup.class).items();
  }

  @Override
  public Published test(String name, Envelope envelope) {
    return endpoint.send(action(name, "test").json(envelope)).as(Published.class);
  }

  @Override
  public List<String> matching(String topic, @Nullable String tenant) {
    return matching(ApiRequest.get("routes"), topic, tenant);
  }

  @Override
  public List<String> matchingWithAnyHeaders(String topic, @Nullable String tenant) {
    return matching(ApiRequest.get("routes").query("withHeaders", "any"), topic, tenant);
  }

  private List<String> matching(ApiRequest routes, String topic, @Nullable String tenant) {
    ApiRequest call = routes.query("topic", topic).query("tenant", tenant);
    return endpoint.send(call).as(Replies.Routes.class).subscriptions();
  }

  private long count(String name, String action, Object request) {
    ApiRequest call = action(name, action).json(request).taking(LONGEST_SELECTION);
    return endpoint.send(call).as(Replies.Count.class).count();
  }
}
