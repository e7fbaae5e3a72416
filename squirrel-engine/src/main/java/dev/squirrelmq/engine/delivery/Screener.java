package dev.squirrelmq.engine.delivery;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Limits;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.concurrent.Async;
import dev.squirrelmq.engine.concurrent.Threads;
import dev.squirrelmq.engine.expression.Evaluator;
import dev.squirrelmq.engine.expression.Pipeline;
import dev.squirrelmq.engine.expression.Verdict;
import dev.squirrelmq.engine.rules.ScreenJob;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import dev.squirrelmq.engine.tx.Event;
import dev.squirrelmq.engine.tx.Offer;
import dev.squirrelmq.engine.tx.Writer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Evaluates the expressions of unscreened deliveries, and has the writer store the verdicts. The
 * node that routes a delivery screens it, from memory while it keeps up and from the store
 * otherwise. Each client key and each app has one queue, and one batch under way.
 */
public final class Screener {
  private static final Logger LOG = LoggerFactory.getLogger(Screener.class);
  private static final Duration RETRY_WAIT = Duration.ofMillis(250);
  private static final Duration LONGEST_PULL_DELAY = Duration.ofMillis(500);
  private static final long QUEUE_BYTES = 4 * 1024 * 1024;
  private static final long ALL_QUEUES_BYTES = Runtime.getRuntime().maxMemory() / 16;
  private static final int OFFER_OVERHEAD = 512;
  private static final int SUBSCRIPTIONS_PER_READ = 32;

  private final Store store;
  private final Catalog catalog;
  private final Writer writer;
  private final Threads threads;
  private final Evaluator evaluator;
  private final Map<Long, PartyQueue> queues = new HashMap<>();
  private long bytes;

  public Screener(
      Store store, Catalog catalog, Writer writer, Threads threads, Evaluator evaluator) {
    this.store = store;
    this.catalog = catalog;
    this.writer = writer;
    this.threads = threads;
    this.evaluator = evaluator;
  }

  /** Takes up what a commit has left unscreened. It does not block. */
  public synchronized void screen(Event.ScreeningDue due) {
    Pipeline pipeline = pipeline(due.appId(), due.subscriptionId());
    if (pipeline == null) {
      return;
    }
    PartyQueue queue =
        queues.computeIfAbsent(pipeline.party(), party -> new PartyQueue(party, due.appId()));
    boolean behind = due.inStore();
    for (Offer offer : due.offers()) {
      behind |= !queue.inStore.isEmpty() || queue.bytes >= QUEUE_BYTES || bytes >= ALL_QUEUES_BYTES;
      if (!behind) {
        add(queue, offer);
      }
    }
    if (behind) {
      queue.inStore.add(due.subscriptionId());
    }
    if (!queue.busy) {
      next(queue);
    }
  }

  /** Takes up what the store holds unscreened, such as after a crash. */
  public void catchUp(long appId, long subscriptionId) {
    screen(new Event.ScreeningDue(appId, subscriptionId, List.of(), true));
  }

  /** Completes when this node has nothing left to screen for a party, or after a short time. */
  synchronized CompletableFuture<Boolean> caughtUp(long party) {
    PartyQueue queue = queues.get(party);
    if (queue == null) {
      return CompletableFuture.completedFuture(true);
    }
    if (queue.caughtUp.isDone()) {
      CompletableFuture<Boolean> caughtUp = new CompletableFuture<>();
      queue.caughtUp = caughtUp;
      threads.later(LONGEST_PULL_DELAY, () -> caughtUp.complete(false));
    }
    return queue.caughtUp;
  }

  private synchronized void next(PartyQueue queue) {
    queue.busy = true;
    if (!queue.offers.isEmpty()) {
      evaluate(queue, queue.offers.stream().limit(Limits.BATCH).toList());
    } else if (!queue.inStore.isEmpty()) {
      read(queue, queue.inStore.stream().limit(SUBSCRIPTIONS_PER_READ).toList());
    } else {
      queues.remove(queue.party);
      CompletableFuture<Boolean> caughtUp = queue.caughtUp;
      if (!caughtUp.isDone()) {
        threads.later(Duration.ZERO, () -> caughtUp.complete(true));
      }
    }
  }

  private void evaluate(PartyQueue queue, List<Offer> batch) {
    List<Evaluator.Input> inputs = new ArrayList<>(batch.size());
    for (Offer offer : batch) {
      Pipeline pipeline = pipeline(queue.appId, offer.delivery().key().subscriptionId());
      if (pipeline == null) {
        break;
      }
      inputs.add(new Evaluator.Input(pipeline, offer.message()));
    }
    if (inputs.isEmpty()) {
      dropOrphans(queue);
      return;
    }
    Async.handle(
        evaluator
            .evaluate(queue.party, inputs)
            .thenCompose(verdicts -> writer.submit(queue.appId, job(batch, inputs, verdicts))),
        decided -> stored(queue, decided),
        failure -> retryLater(queue, failure));
  }

  private static ScreenJob job(
      List<Offer> batch, List<Evaluator.Input> inputs, List<Verdict> verdicts) {
    return new ScreenJob(
        IntStream.range(0, verdicts.size())
            .mapToObj(
                i ->
                    new ScreenJob.Decision(
                        batch.get(i).delivery(), inputs.get(i).pipeline(), verdicts.get(i)))
            .toList());
  }

  private synchronized void stored(PartyQueue queue, int decided) {
    for (int i = 0; i < decided; i++) {
      count(queue, -weight(queue.offers.remove()));
    }
    next(queue);
  }

  /** Forgets the deliveries of deleted subscriptions. */
  private void dropOrphans(PartyQueue queue) {
    List<Offer> all = List.copyOf(queue.offers);
    queue.offers.clear();
    count(queue, -queue.bytes);
    all.stream()
        .filter(offer -> pipeline(queue.appId, offer.delivery().key().subscriptionId()) != null)
        .forEach(offer -> add(queue, offer));
    next(queue);
  }

  private void read(PartyQueue queue, List<Long> subscriptionIds) {
    // A commit during the read puts its subscription back, so nothing is missed.
    subscriptionIds.forEach(queue.inStore::remove);
    List<Long> existing =
        subscriptionIds.stream().filter(id -> pipeline(queue.appId, id) != null).toList();
    Async.handle(
        CompletableFuture.supplyAsync(
            () -> store.read(tables -> Backlog.read(tables, existing)),
            task -> threads.deliveryReaders().execute(queue.appId, task)),
        backlog -> found(queue, backlog),
        failure -> {
          synchronized (this) {
            queue.inStore.addAll(existing);
          }
          retryLater(queue, failure);
        });
  }

  private synchronized void found(PartyQueue queue, Backlog backlog) {
    backlog.offers().forEach(offer -> add(queue, offer));
    queue.inStore.addAll(backlog.unfinished());
    next(queue);
  }

  private void retryLater(PartyQueue queue, Throwable failure) {
    if (!Async.isTransient(failure) && catalog.app(queue.appId) != null) {
      LOG.error("Deliveries could not be screened", failure);
    }
    threads.later(RETRY_WAIT, () -> next(queue));
  }

  private void add(PartyQueue queue, Offer offer) {
    queue.offers.add(offer);
    count(queue, weight(offer));
  }

  private void count(PartyQueue queue, long weight) {
    queue.bytes += weight;
    bytes += weight;
  }

  private static long weight(Offer offer) {
    return (long) offer.delivery().weight() + OFFER_OVERHEAD;
  }

  /** Null if the subscription has been deleted. */
  @Nullable Pipeline pipeline(long appId, long subscriptionId) {
    AppView app = catalog.app(appId);
    SubscriptionRow subscription = app == null ? null : app.subscription(subscriptionId);
    return app == null || subscription == null ? null : Pipeline.of(app, subscription);
  }

  private static final class PartyQueue {
    final long party;
    final long appId;

    /** An offer stays here until its verdict is stored. */
    final Deque<Offer> offers = new ArrayDeque<>();

    /** The subscriptions with unscreened deliveries that are not among the offers. */
    final Set<Long> inStore = new LinkedHashSet<>();

    CompletableFuture<Boolean> caughtUp = CompletableFuture.completedFuture(true);
    long bytes;
    boolean busy;

    PartyQueue(long party, long appId) {
      this.party = party;
      this.appId = appId;
    }
  }

  /**
   * The oldest unscreened deliveries of some subscriptions, with equal shares of a batch.
   *
   * @param unfinished the subscriptions that may have more
   */
  private record Backlog(List<Offer> offers, List<Long> unfinished) {
    static Backlog read(Tables tables, List<Long> subscriptionIds) {
      List<Pending> chosen = new ArrayList<>();
      List<Long> unread = new ArrayList<>();
      List<Long> partlyRead = new ArrayList<>();
      long room = QUEUE_BYTES / 2;
      for (long subscriptionId : subscriptionIds) {
        if (room <= 0) {
          unread.add(subscriptionId);
          continue;
        }
        int share = Limits.BATCH / subscriptionIds.size();
        List<Pending> found = tables.pending().unscreened(subscriptionId, share);
        int taken = 0;
        while (taken < found.size() && room > 0) {
          room -= found.get(taken).weight();
          chosen.add(found.get(taken++));
        }
        if (found.size() == share || taken < found.size()) {
          partlyRead.add(subscriptionId);
        }
      }
      Map<Long, WholeMessage> messages =
          tables
              .messages()
              .load(
                  chosen.stream().map(delivery -> delivery.key().messageId()).distinct().toList());
      unread.addAll(partlyRead);
      return new Backlog(
          chosen.stream()
              .map(
                  delivery ->
                      new Offer(delivery, requireNonNull(messages.get(delivery.key().messageId()))))
              .toList(),
          unread);
    }
  }
}
