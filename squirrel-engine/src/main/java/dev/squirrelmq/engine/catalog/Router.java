package dev.squirrelmq.engine.catalog;

import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Finds the subscriptions whose patterns match a topic, for one version of an app's settings. */
public final class Router {
  /** How many topics are remembered beyond one for each subscription. */
  private static final int SPARE_ENTRIES = 8192;

  private final TopicTrie<SubscriptionRow> trie = new TopicTrie<>();
  private final Map<String, List<SubscriptionRow>> byTopic = new ConcurrentHashMap<>();
  private final AtomicInteger cached = new AtomicInteger();

  private final int mostCached;

  public Router(Collection<SubscriptionRow> subscriptions) {
    mostCached = SPARE_ENTRIES + subscriptions.size();
    for (SubscriptionRow subscription : subscriptions) {
      subscription.settings().topics().forEach(pattern -> trie.add(pattern, subscription));
    }
  }

  /** Each matching subscription once, oldest first. */
  public List<SubscriptionRow> match(String topic) {
    List<SubscriptionRow> matches = byTopic.get(topic);
    if (matches == null) {
      Map<Long, SubscriptionRow> distinct = new TreeMap<>();
      trie.match(topic).forEach(subscription -> distinct.put(subscription.id(), subscription));
      matches = List.copyOf(distinct.values());
      // Topics may hold ids, and then never repeat.
      if (cached.addAndGet(1 + matches.size() / 32) > mostCached) {
        byTopic.clear();
        cached.set(0);
      }
      byTopic.put(topic, matches);
    }
    return matches;
  }

  public int knownMatches(String topic) {
    return byTopic.getOrDefault(topic, List.of()).size();
  }

  /** Whether a message passes a subscription's filter. */
  public static boolean passes(
      SubscriptionRow subscription, @Nullable String tenant, Map<String, String> headers) {
    SubscriptionSettings.Filter filter = subscription.settings().filter();
    if (filter == null) {
      return true;
    }
    return (filter.tenant() == null || filter.tenant().equals(tenant))
        && filter.headers().entrySet().stream()
            .allMatch(
                wanted ->
                    headers.entrySet().stream()
                        .anyMatch(
                            header ->
                                header.getKey().equalsIgnoreCase(wanted.getKey())
                                    && header.getValue().equals(wanted.getValue())));
  }
}
