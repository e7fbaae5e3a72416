package dev.squirrelmq.engine.admin;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Futures;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Rules;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.Router;
import dev.squirrelmq.engine.catalog.TopicTrie;
import dev.squirrelmq.engine.expression.Pipeline;
import dev.squirrelmq.engine.expression.Verdict;
import dev.squirrelmq.engine.rules.Routing;
import dev.squirrelmq.engine.rules.Transitions;
import dev.squirrelmq.engine.spi.store.Finished;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Delivers kept messages that match a subscription now, under their own ids. */
final class Replay implements BulkAction {
  /**
   * Each topic costs a query for each chunk, so past this number it is faster to read all messages.
   */
  private static final int MOST_TOPICS_MERGED = 20;

  private static final int EVALUATED_BYTES = 2 * 1024 * 1024;

  private final Access caller;
  private final Access owner;
  private final SubscriptionRow subscription;
  private final TopicTrie<String> topics;
  private final List<String> searched;
  private final boolean again;
  private final long dueAfter;
  private @Nullable TopicsInUse topicsInUse;

  Replay(
      Store store,
      Duration nodeRetention,
      Access caller,
      SubscriptionRow subscription,
      @Nullable String selectedTopic,
      boolean again) {
    this.caller = caller;
    this.owner = Access.ofKey(caller.app(), subscription.ownerId());
    this.subscription = subscription;
    this.topics = TopicTrie.of(subscription.settings().topics());
    this.searched =
        selectedTopic == null ? subscription.settings().topics() : List.of(selectedTopic);
    this.again = again;
    this.dueAfter = dueAfter(store, nodeRetention, caller);
  }

  /**
   * A replay starts keepFor and the retention anew. So a client key reaches back only as far as a
   * message that it never took would be kept, or it could keep every message for ever.
   */
  private static long dueAfter(Store store, Duration nodeRetention, Access caller) {
    Duration keepFor = caller.keepFor();
    if (keepFor == null) {
      return Long.MIN_VALUE;
    }
    long cutoff = store.now() - keepFor.plus(caller.app().retention(nodeRetention)).toMillis();
    return cutoff < store.installation().upgradedAt() ? Long.MIN_VALUE : cutoff;
  }

  @Override
  public String name() {
    return "replay";
  }

  @Override
  public Map<String, Object> options() {
    return Map.of("again", again);
  }

  @Override
  public List<Long> candidates(Tables tables, SubscriptionRow target, IdRange range) {
    if (topicsInUse == null) {
      topicsInUse =
          TopicsInUse.matching(tables.messages(), target.appId(), searched, MOST_TOPICS_MERGED);
    }
    return topicsInUse.messageIds(tables.messages(), range);
  }

  @Override
  public boolean growsBacklog() {
    return true;
  }

  @Override
  public boolean needsMessages() {
    return true;
  }

  @Override
  public boolean appliesTo(Case delivery) {
    StoredMessage message = delivery.message();
    Finished finished = delivery.finished();
    if (message == null || delivery.pending() != null || !matches(message)) {
      return false;
    }
    return finished == null
        ? message.origin() != StoredMessage.Origin.TEST
        : again && finished.state() != DeliveryState.DEAD;
  }

  /** Screening would drop the same messages later, but the count must not include them. */
  @Override
  public void narrow(CallerScope scope, Map<Long, Case> chosen) {
    Pipeline pipeline = Pipeline.of(caller.app(), subscription);
    if (!pipeline.filters()) {
      return;
    }
    Deque<Case> rest = new ArrayDeque<>(chosen.values());
    while (!rest.isEmpty()) {
      List<Long> ids = takeSome(rest);
      Map<Long, WholeMessage> loaded = scope.read(tables -> tables.messages().load(ids));
      List<WholeMessage> messages = List.copyOf(loaded.values());
      for (int done = 0; done < messages.size(); ) {
        for (Verdict verdict :
            Futures.await(
                scope.evaluator().evaluate(pipeline, messages.subList(done, messages.size())))) {
          long id = messages.get(done++).head().id();
          if (verdict instanceof Verdict.Filtered || (verdict.hides() && caller.isClient())) {
            chosen.remove(id);
          }
        }
      }
    }
  }

  /** The ids of as many messages as should be in memory at once. */
  private static List<Long> takeSome(Deque<Case> cases) {
    List<Long> ids = new ArrayList<>();
    for (long bytes = 0; !cases.isEmpty() && bytes < EVALUATED_BYTES; ) {
      StoredMessage message = requireNonNull(cases.remove().message());
      ids.add(message.id());
      bytes += message.weight();
    }
    return ids;
  }

  @Override
  public void apply(Transitions transitions, Case delivery) {
    StoredMessage message = requireNonNull(delivery.message());
    if (delivery.finished() != null) {
      transitions.reopen(delivery.finished());
      return;
    }
    Routing.replay(transitions, message);
  }

  @Override
  public void afterChunk(AppTransaction tx, Collection<Case> applied) {
    List<StoredMessage> messages =
        applied.stream().map(delivery -> requireNonNull(delivery.message())).toList();
    List<MessageTable.Move> nowRouted =
        messages.stream()
            .filter(message -> message.state() == MessageState.UNROUTED)
            .map(
                message ->
                    new MessageTable.Move(message.id(), MessageState.ROUTED, message.deliverAt()))
            .toList();
    tx.flushAndUpdate(
        tables -> {
          if (owner.isClient()) {
            tables
                .cleanup()
                .noteReplay(
                    subscription.id(), messages.stream().map(StoredMessage::id).toList(), tx.now());
          }
          tables.messages().move(subscription.appId(), nowRouted, tx.now());
        });
  }

  private boolean matches(StoredMessage message) {
    return message.appId() == subscription.appId()
        && !message.erased()
        && message.id() > caller.replaysAfterId()
        && Math.max(message.publishedAt(), message.deliverAt()) > dueAfter
        && (message.state() == MessageState.ROUTED || message.state() == MessageState.UNROUTED)
        && topics.matches(message.topic())
        && Router.passes(subscription, message.tenant(), message.headers())
        && owner.mayReceive(message.topic(), message.tenant())
        && (!Rules.isReserved(message.topic()) || owner.mayReceiveEventsOf(message.publisherId()))
        && (message.origin() != StoredMessage.Origin.DEAD_LETTER
            || owner.mayReceiveCopiesOf(message.publisherId()));
  }
}
