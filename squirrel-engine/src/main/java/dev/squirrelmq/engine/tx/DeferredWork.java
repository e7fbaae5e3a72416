package dev.squirrelmq.engine.tx;

import dev.squirrelmq.engine.spi.store.AlertRow;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Finished;
import dev.squirrelmq.engine.spi.store.OrderKey;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What jobs leave to be done after them, in the same transaction. Doing it for all jobs together
 * keeps the number of statements independent of the batch's size.
 */
public final class DeferredWork {
  private final List<Arrival> arrivals = new ArrayList<>();
  private final Map<DeliveryKey, OrderKey.Name> departures = new HashMap<>();
  private final Set<Long> grownBacklogs = new HashSet<>();
  private final List<Incident> incidents = new ArrayList<>();
  private final List<Death> deaths = new ArrayList<>();
  private final Map<Long, Long> removals = new HashMap<>();
  private long deathsCost;

  DeferredWork() {}

  /** The deliveries that need a place in the queue of their order key. */
  public List<Arrival> arrivals() {
    return arrivals;
  }

  /** The deliveries that have left the queue of their order key. */
  public Map<DeliveryKey, OrderKey.Name> departures() {
    return departures;
  }

  /** The subscriptions that may have passed their {@code maxBacklog}. */
  public Set<Long> grownBacklogs() {
    return grownBacklogs;
  }

  /** What may cause one of Squirrel's own events, in the order in which it happened. */
  public List<Incident> incidents() {
    return incidents;
  }

  /** The dead deliveries that need a copy on a {@code deadLetterTopic}. */
  public List<Death> deaths() {
    return deaths;
  }

  /** The cost is that of writing and routing the copy; see {@link WriteJob#cost}. */
  public void addDeath(Death death, long cost) {
    deaths.add(death);
    deathsCost += cost;
  }

  /** The cost of all dead-letter copies in this transaction. */
  public long deathsCost() {
    return deathsCost;
  }

  /**
   * The messages that retention removes after all rules have run, each with its cutoff. One that is
   * no longer at rest by then stays.
   */
  public Map<Long, Long> removals() {
    return removals;
  }

  /** Whether the rules have nothing left to do. */
  public boolean isEmpty() {
    return arrivals.isEmpty()
        && departures.isEmpty()
        && grownBacklogs.isEmpty()
        && incidents.isEmpty()
        && deaths.isEmpty();
  }

  /** A new delivery with an order key, and its message if that is in memory. */
  public record Arrival(DeliveryKey delivery, OrderKey.Name name, @Nullable WholeMessage message) {}

  /**
   * Something that has happened to a subscription.
   *
   * @param messageId the message whose delivery caused it, if one did
   * @param quotedId the message whose receiver gave the error, or 0
   */
  public record Incident(
      long subscriptionId,
      AlertRow.Kind kind,
      long count,
      @Nullable String error,
      @Nullable Long messageId,
      long quotedId) {}

  /** A delivery that has died, and whether it still blocks its order key. */
  public record Death(SubscriptionRow subscription, Finished dead, boolean holdsKey) {}
}
