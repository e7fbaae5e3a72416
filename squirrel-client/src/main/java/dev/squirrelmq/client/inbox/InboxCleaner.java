package dev.squirrelmq.client.inbox;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.DeliverySummary;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscriptions;
import dev.squirrelmq.client.SquirrelClient;
import dev.squirrelmq.client.internal.DaemonThreads;
import dev.squirrelmq.client.jdbc.DatabaseException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Removes old marks. Age alone is not enough: a dead letter can be redriven after any time, and a
 * message can be replayed for as long as Squirrel keeps it. Their marks are renewed.
 */
final class InboxCleaner {
  private static final Logger LOG = System.getLogger(InboxCleaner.class.getPackageName());
  private static final Duration FIRST_RUN = Duration.ofMinutes(1);
  private static final Duration PERIOD = Duration.ofHours(1);
  private static final Pattern DIGITS = Pattern.compile("[1-9][0-9]*");

  /**
   * Dead deliveries are listed twice, so that a delivery is not missed if it dies or is redriven
   * meanwhile.
   */
  private static final List<DeliveryState> OPEN =
      List.of(DeliveryState.DEAD, DeliveryState.PENDING, DeliveryState.DEAD);

  private final Squirrel squirrel;
  private final Supplier<Collection<? extends MarkStore>> stores;
  private final Duration retention;
  private final InstantSource clock;
  private final ScheduledExecutorService timer = DaemonThreads.timer("squirrel-inbox");

  InboxCleaner(
      Squirrel squirrel,
      Supplier<Collection<? extends MarkStore>> stores,
      Duration retention,
      InstantSource clock) {
    this.squirrel = squirrel;
    this.stores = stores;
    this.retention = retention;
    this.clock = clock;
    var unused =
        timer.scheduleWithFixedDelay(
            this::runQuietly, FIRST_RUN.toSeconds(), PERIOD.toSeconds(), TimeUnit.SECONDS);
  }

  /** Goes through every store, and then throws the first failure. */
  void run() {
    List<DatabaseException> failures = new ArrayList<>();
    for (MarkStore marks : stores.get()) {
      try {
        clean(marks);
      } catch (SQLException e) {
        failures.add(new DatabaseException("cannot use the table squirrel_inbox", e));
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  void close() {
    timer.shutdownNow();
  }

  private void clean(MarkStore marks) throws SQLException {
    long now = clock.millis();
    // Renewing early protects them from a service that shares the storage but cannot see these
    // deliveries.
    long ageing = now - retention.toMillis() / 2;
    for (String subscription : marks.subscriptionsWithMarksBefore(ageing)) {
      for (DeliveryState state : OPEN) {
        renew(marks, subscription, state, ageing, now);
      }
      removeExpired(marks, subscription, now);
    }
  }

  private void removeExpired(MarkStore marks, String subscription, long now) throws SQLException {
    long before = now - retention.toMillis();
    List<String> expired = marks.oldest(subscription, before);
    while (!expired.isEmpty() && !Thread.currentThread().isInterrupted()) {
      List<String> kept = deliverable(Mark.subscriptionOf(subscription), expired);
      if (!kept.isEmpty()) {
        marks.renew(subscription, kept, before, now);
      }
      marks.remove(subscription, expired, before);
      expired = marks.oldest(subscription, before);
    }
  }

  /**
   * A replay does not count a pending delivery, and one may have begun since they were listed. It
   * may also end meanwhile, so the replay is tried a second time.
   */
  private List<String> deliverable(String subscription, List<String> marked) {
    Subscriptions subscriptions = squirrel.subscriptions();
    ToLongFunction<Selection> replay = dryRun -> subscriptions.replay(subscription, dryRun, true);
    ToLongFunction<Selection> pending =
        dryRun -> subscriptions.discard(subscription, DeliveryState.PENDING, dryRun);
    Set<String> found = new HashSet<>();
    for (ToLongFunction<Selection> action : List.of(replay, pending, replay)) {
      found.addAll(
          countedBy(
              action,
              marked.stream().filter(id -> isMessageId(id) && !found.contains(id)).toList()));
    }
    return List.copyOf(found);
  }

  /** A dry run only counts. The count is usually none or all, and otherwise the list is halved. */
  private static List<String> countedBy(ToLongFunction<Selection> action, List<String> ids) {
    if (ids.isEmpty()) {
      return ids;
    }
    Selection dryRun = Selection.of(ids.toArray(String[]::new)).asDryRun();
    long count = ask(() -> action.applyAsLong(dryRun), 0L);
    if (count == 0 || count == ids.size()) {
      return count == 0 ? List.of() : ids;
    }
    int half = ids.size() / 2;
    List<String> found = new ArrayList<>(countedBy(action, ids.subList(0, half)));
    if (found.size() < count) {
      found.addAll(countedBy(action, ids.subList(half, ids.size())));
    }
    return found;
  }

  /** A mark may also have a producer's own id, which would make Squirrel refuse the whole list. */
  private static boolean isMessageId(String id) {
    return DIGITS.matcher(id).matches() && new BigInteger(id).bitLength() < Long.SIZE;
  }

  private void renew(
      MarkStore marks, String subscription, DeliveryState state, long before, long now)
      throws SQLException {
    String cursor = null;
    do {
      Page<DeliverySummary> page = deliveries(Mark.subscriptionOf(subscription), state, cursor);
      List<String> ids = page.items().stream().map(DeliverySummary::messageId).toList();
      if (!ids.isEmpty()) {
        marks.renew(subscription, ids, before, now);
      }
      cursor = page.next();
    } while (cursor != null);
  }

  private Page<DeliverySummary> deliveries(
      String subscription, DeliveryState state, @Nullable String cursor) {
    return ask(
        () ->
            squirrel
                .subscriptions()
                .deliveries(subscription, state, new Paging(Limits.PAGE, cursor)),
        new Page<>(List.of(), null));
  }

  private static <T> T ask(Supplier<T> call, T withoutSubscription) {
    try {
      return call.get();
    } catch (SquirrelException.NotFound | SquirrelException.Invalid noSuchSubscription) {
      if (noSuchSubscription.code().equals(SquirrelClient.UNEXPECTED_REPLY)) {
        throw noSuchSubscription;
      }
      return withoutSubscription;
    }
  }

  private void runQuietly() {
    try {
      run();
    } catch (RuntimeException e) {
      if (!timer.isShutdown()) {
        LOG.log(Level.WARNING, "Cannot clean up the inbox, and will try again in an hour: " + e);
      }
    }
  }
}
