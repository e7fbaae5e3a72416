import generated.ApiClient;
import generated.api.MessagesApi;
import generated.api.SubscriptionsApi;
import generated.model.Delivery;
import generated.model.Envelope;
import generated.model.PublishRequest;
import generated.model.PullRequest;
import generated.model.PullTarget;
import generated.model.ReceiptsRequest;
import generated.model.SubscriptionSettings;
import generated.model.Target;
import java.util.List;
import java.util.Map;

/** Uses the client that is generated from /openapi.json. Takes a URL, a token and an app. */
public final class PublishAndPull {
  private PublishAndPull() {}

  public static void main(String[] arguments) throws Exception {
    ApiClient client = new ApiClient();
    client.updateBaseUri(arguments[0]);
    client.setRequestInterceptor(
        request -> request.header("Authorization", "Bearer " + arguments[1]));
    String app = arguments[2];
    SubscriptionsApi subscriptions = new SubscriptionsApi(client);

    Target pull = new Target(new PullTarget().type(PullTarget.TypeEnum.PULL));
    subscriptions.putSubscription(
        "credit",
        null,
        "*",
        app,
        new SubscriptionSettings().topics(List.of("order.*")).target(pull));
    Envelope order = new Envelope().topic("order.add").data(Map.of("order", 7));
    new MessagesApi(client).publish(null, null, null, app, new PublishRequest(order));

    Delivery delivery =
        subscriptions.pull("credit", app, new PullRequest().wait("60s")).getDeliveries().get(0);
    ReceiptsRequest receipts = new ReceiptsRequest().addReceiptsItem(delivery.getReceipt());
    List<String> stale = subscriptions.ack("credit", app, receipts).getStale();
    System.out.println("pulled " + delivery.getMessage().getBody() + ", stale " + stale);
  }
}
