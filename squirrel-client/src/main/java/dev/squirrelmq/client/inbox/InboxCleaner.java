package dev.squirrelmq.client.inbox;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.DeliverySummary;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.SquirrelClient;
import dev.squirrelmq.client.internal.DaemonThreads;
import dev.squirrelmq.client.jdbc.DatabaseException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Removes old marks. Age alone is not enough: a dead letter can be redriven after any time, so the
 * marks of a subscription's pending and dead deliveries are renewed.
 */
final class InboxCleaner {
  private static final Logger LOG = System.getLogger(InboxCleaner.class.getPackageName());
  private static final Duration FIRST_RUN = Duration.ofMinutes(1);
  private static final Duration PERIOD = Duration.ofHours(1);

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
      boolean more = true;
      while (more && !Thread.currentThread().isInterrupted()) {
        more = marks.removeSome(subscription, now - retention.toMillis());
      }
    }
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
    try {
      return squirrel
          .subscriptions()
          .deliveries(subscription, state, new Paging(Limits.PAGE, cursor));
    } catch (SquirrelException.NotFound | SquirrelException.Invalid noSuchSubscription) {
      if (noSuchSubscription.code().equals(SquirrelClient.UNEXPECTED_REPLY)) {
        throw noSuchSubscription;
      }
      return new Page<>(List.of(), null);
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
