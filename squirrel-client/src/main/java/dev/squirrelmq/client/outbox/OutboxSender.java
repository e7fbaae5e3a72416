package dev.squirrelmq.client.outbox;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Published;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.SquirrelClient;
import dev.squirrelmq.client.internal.DaemonThreads;
import dev.squirrelmq.json.Json;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sends a batch of outbox rows to Squirrel. It deletes each row that Squirrel accepts, and parks
 * each row that Squirrel refuses permanently.
 */
final class OutboxSender {
  private static final Logger LOG = System.getLogger(Outbox.class.getName());
  private static final int CHANGES_AT_ONCE = 8;

  /**
   * The delay given to a message whose cancel or reschedule is in a later row, so that it cannot
   * fall due in between.
   */
  private static final Duration UNTIL_CHANGED = Duration.ofDays(365);

  private final Squirrel squirrel;
  private final OutboxTable table;
  private final Consumer<Parked> onParked;
  private final ExecutorService changeThreads =
      Executors.newCachedThreadPool(DaemonThreads.named("squirrel-outbox-change"));

  /** The refusal that stopped this round's publishes, because the app had reached maxPending. */
  private @Nullable SquirrelException noRoom;

  /** The latest such refusal. It is cleared by a round without one. */
  private @Nullable SquirrelException lastNoRoom;

  OutboxSender(Squirrel squirrel, OutboxTable table, Consumer<Parked> onParked) {
    this.squirrel = squirrel;
    this.table = table;
    this.onParked = onParked;
  }

  void beginRound() {
    noRoom = null;
  }

  /**
   * Throws if maxPending held publishes back. Cancels, which may make room, have been sent by now.
   */
  void endRound() {
    lastNoRoom = noRoom;
    if (noRoom != null) {
      throw noRoom;
    }
  }

  void deliver(OutboxBatch batch) throws SQLException, InterruptedException {
    Trip trip = new Trip(batch);
    Map<Boolean, List<OutboxRow>> isPublish =
        batch.rows().stream()
            .collect(Collectors.partitioningBy(r -> r.action() == OutboxAction.PUBLISH));
    try {
      trip.publish(isPublish.getOrDefault(true, List.of()));
      trip.change(isPublish.getOrDefault(false, List.of()));
    } finally {
      // Stop the retries, or an earlier reschedule could arrive after a later one.
      trip.inFlight.values().forEach(sent -> sent.answer().cancel(true));
      table.delete(trip.arrived);
    }
  }

  void close() {
    changeThreads.shutdownNow();
  }

  /**
   * Whether the row itself can never succeed. A wrong token or a proxy's error page is not the
   * row's fault, so the row is retried.
   */
  private static boolean isPermanent(SquirrelException refusal, OutboxAction action) {
    if (refusal.code().equals(SquirrelClient.UNEXPECTED_REPLY)) {
      return refusal.status() == 413;
    }
    return refusal instanceof SquirrelException.Invalid
        || refusal instanceof SquirrelException.Forbidden
        || refusal instanceof SquirrelException.Failed
        || (refusal instanceof SquirrelException.Conflict && action != OutboxAction.PUBLISH)
        || (refusal instanceof SquirrelException.NotFound && action != OutboxAction.PUBLISH);
  }

  /** The cancel or reschedule found its message, but lost the race with the due time. */
  private static boolean isTooLate(SquirrelException refusal) {
    return refusal.code().equals("already-routed") || refusal.code().equals("not-scheduled");
  }

  private final class Trip {
    final List<OutboxRow> arrived = new ArrayList<>();
    final Map<String, Sent> inFlight = new LinkedHashMap<>();
    private final OutboxBatch batch;
    private final BlockedKeys blocked = new BlockedKeys();
    private long renewAt = nextRenewal();

    Trip(OutboxBatch batch) {
      this.batch = batch;
    }

    /**
     * Publishes as one batch. After a refusal the batch is split in half, until the row at fault is
     * found.
     */
    void publish(List<OutboxRow> candidates) throws SQLException, InterruptedException {
      List<OutboxRow> rows = blocked.free(candidates);
      if (rows.isEmpty()) {
        return;
      }
      if (noRoom != null) {
        rows.forEach(blocked::behind);
        return;
      }
      try {
        // The client retries a single message for a long time, and cancels must not wait behind
        // that.
        List<Published> answers =
            await(
                squirrel.publishAllAsync(rows.stream().map(this::envelope).toList()),
                rows.size() == 1 ? lastNoRoom : null);
        for (int i = 0; i < rows.size(); i++) {
          accept(rows.get(i), answers.get(i));
        }
      } catch (SquirrelException refusal) {
        boolean full = refusal.code().equals(SquirrelClient.TOO_MANY_PENDING);
        if (full) {
          lastNoRoom = refusal;
        }
        if (rows.size() > 1 && (full || isPermanent(refusal, OutboxAction.PUBLISH))) {
          publish(rows.subList(0, rows.size() / 2));
          publish(rows.subList(rows.size() / 2, rows.size()));
        } else if (full) {
          noRoom = refusal;
          blocked.behind(rows.get(0));
        } else {
          park(rows.get(0), refusal);
        }
      }
    }

    /**
     * Squirrel takes a publish under a cancelled message's key for a duplicate, and delivers
     * nothing.
     */
    private void accept(OutboxRow row, Published answer) throws SQLException {
      if (answer.state() == MessageState.CANCELLED && !batch.isCancelledLater(row)) {
        park(
            row,
            new SquirrelException.Invalid(
                422,
                "idempotency-key-cancelled",
                "its idempotency key belongs to the cancelled message "
                    + answer.id()
                    + "; publish under a new key, or reschedule instead of cancelling"));
      } else {
        arrived.add(row);
      }
    }

    /** Sends cancels and reschedules side by side, but one at a time for one message. */
    void change(List<OutboxRow> rows) throws SQLException, InterruptedException {
      for (OutboxRow row : rows) {
        if (inFlight.size() == CHANGES_AT_ONCE || inFlight.containsKey(row.message())) {
          finish();
        }
        if (blocked.free(List.of(row)).isEmpty()) {
          continue;
        }
        if (row.action() == OutboxAction.RESCHEDULE && batch.isChangedLater(row)) {
          // Skip this reschedule. Its time may have passed, so it could release a message that a
          // later row postpones.
          arrived.add(row);
        } else {
          inFlight.put(row.message(), new Sent(row, changeThreads.submit(() -> send(row))));
        }
      }
      finish();
    }

    private void finish() throws SQLException, InterruptedException {
      for (Sent sent : inFlight.values()) {
        OutboxRow row = sent.row();
        try {
          await(sent.answer(), null);
          arrived.add(row);
        } catch (SquirrelException refusal) {
          if (isTooLate(refusal)) {
            arrived.add(row);
            LOG.log(Level.WARNING, "Dropped the " + describe(row) + ": " + refusal.detail());
          } else {
            park(row, refusal);
          }
        }
      }
      inFlight.clear();
    }

    private Envelope envelope(OutboxRow row) {
      Envelope envelope = Json.read(batch.request(row), Envelope.class);
      return batch.isChangedLater(row)
          ? envelope.toBuilder().deliverAt(null).delay(UNTIL_CHANGED).build()
          : envelope;
    }

    private Trace send(OutboxRow row) {
      ScheduleChange change = Json.read(batch.request(row), ScheduleChange.class);
      MessageRef message = change.message();
      return row.action() == OutboxAction.CANCEL
          ? squirrel.messages().cancel(message)
          : squirrel.messages().reschedule(message, new Messages.Due(null, change.deliverAt()));
    }

    /** Parks the row, or throws the refusal if it may be temporary. */
    private void park(OutboxRow row, SquirrelException refusal) throws SQLException {
      if (!isPermanent(refusal, row.action())) {
        throw refusal;
      }
      String error = refusal.code() + ": " + refusal.detail();
      if (row.action() == OutboxAction.PUBLISH) {
        blocked.behind(row);
      }
      Parked parked = table.park(row, error);
      LOG.log(
          Level.ERROR,
          "Parked outbox row %s in %s, the %s: %s"
              .formatted(parked.id(), table.database(), describe(row), error));
      onParked.accept(parked);
    }

    /**
     * Waits for an answer, and renews the batch's leases meanwhile.
     *
     * @param presumed the refusal to assume if the answer is slow; null to keep waiting
     */
    private <T> T await(Future<T> answer, @Nullable SquirrelException presumed)
        throws SQLException, InterruptedException {
      while (true) {
        try {
          return answer.get(renewAt - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
          if (batch.isOutdated(table)) {
            // Squirrel is unreachable. Stop retrying, or a message could be routed before its
            // cancel arrives.
            answer.cancel(true);
            throw new SquirrelException.Unavailable("no-answer", "Squirrel does not answer", e);
          }
          table.lease(batch.rows());
          renewAt = nextRenewal();
          if (presumed != null && answer.cancel(true)) {
            throw presumed;
          }
        } catch (ExecutionException e) {
          throw Futures.cause(e) instanceof RuntimeException failure
              ? failure
              : new CompletionException(e.getCause());
        }
      }
    }

    private static long nextRenewal() {
      return System.nanoTime() + OutboxTable.LEASE.dividedBy(4).toNanos();
    }

    private static String describe(OutboxRow row) {
      return row.action().stored() + " of " + Rules.quote(row.message());
    }
  }

  private record Sent(OutboxRow row, Future<Trace> answer) {}
}
