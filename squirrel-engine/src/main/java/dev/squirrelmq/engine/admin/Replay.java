package dev.squirrelmq.engine.admin;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.Router;
import dev.squirrelmq.engine.catalog.TopicTrie;
import dev.squirrelmq.engine.rules.Routing;
import dev.squirrelmq.engine.rules.Transitions;
import dev.squirrelmq.engine.spi.store.Finished;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.util.Collection;
import java.util.List;

/** Delivers kept messages that match a subscription now, under their own ids. */
final class Replay implements BulkAction {
  private final Access caller;
  private final Access owner;
  private final SubscriptionRow subscription;
  private final TopicTrie<String> topics;
  private final boolean again;

  Replay(Access caller, SubscriptionRow subscription, boolean again) {
    this.caller = caller;
    this.owner = Access.ofKey(caller.app(), subscription.ownerId());
    this.subscription = subscription;
    this.topics = TopicTrie.of(subscription.settings().topics());
    this.again = again;
  }

  @Override
  public List<Long> candidates(Tables tables, SubscriptionRow target, IdRange range) {
    return tables.messages().ids(target.appId(), MessageTable.Lookup.ALL, range);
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
        && message.id() > caller.replaysAfterId()
        && (message.state() == MessageState.ROUTED || message.state() == MessageState.UNROUTED)
        && topics.matches(message.topic())
        && Router.passes(subscription, message.tenant(), message.headers())
        && owner.mayReceive(message.topic(), message.tenant());
  }
}
