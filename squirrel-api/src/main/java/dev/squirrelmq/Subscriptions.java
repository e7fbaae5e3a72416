package dev.squirrelmq;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An app's subscriptions. A client key sees only those that it owns. */
public interface Subscriptions extends Resources<SubscriptionSettings, Subscription> {
  /**
   * Sets a subscription up from code, without undoing what others have set. A missing one is
   * created. An existing one gains the topics that were never declared before and loses none; its
   * other fields follow the declaration only while nobody has set them to something else.
   */
  Saved<Subscription> declare(String name, SubscriptionSettings settings);

  /** The masked fields, such as {@code target.auth.password}, that these settings would change. */
  List<String> changedSecrets(String name, SubscriptionSettings settings);

  /** Stops deliveries. Messages are still collected. */
  Subscription pause(String name);

  Subscription resume(String name);

  /** Makes a new signing secret. Both sign until the grace ends; null means 24 hours. */
  Subscription rotateSecret(String name, @Nullable Duration grace);

  /** Gives dead deliveries a fresh set of attempts and no TTL, and counts them. */
  long redrive(String name, Selection selection);

  /** Sends at once what waits for a retry or a broker consumer's receipt, and counts it. */
  long retryNow(String name, Selection selection);

  /** Gives up deliveries that are {@code DEAD} or {@code PENDING}, and counts them. */
  long discard(String name, DeliveryState state, Selection selection);

  /**
   * Delivers kept messages that match the subscription and were never routed to it, and counts
   * them.
   *
   * @param again also those that it has delivered, handed off or discarded
   */
  long replay(String name, Selection selection, boolean again);

  /** Oldest first; in any state if {@code state} is null. */
  Page<DeliverySummary> deliveries(String name, @Nullable DeliveryState state, Paging paging);

  /** The 100 largest groups of dead letters, largest first. */
  List<DeadGroup> deadGroups(String name);

  /** The same, but dead letters whose receiver gave different replies are in different groups. */
  List<DeadGroup> deadGroupsByResponse(String name);

  /** Publishes a message to this subscription alone, whatever its topics and filter. */
  Published test(String name, Envelope envelope);

  /** The names of the subscriptions that would get a message with this topic and tenant now. */
  List<String> matching(String topic, @Nullable String tenant);

  /** The same, with those that would get it only if it had the headers that their filter names. */
  List<String> matchingWithAnyHeaders(String topic, @Nullable String tenant);
}
