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
import dev.squirrelmq.client.internal.Daemons;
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

/** Takes a shipment to Squirrel, deletes the rows that arrived, and parks those that never will. */
final class Courier {
  private static final Logger LOG = System.getLogger(Outbox.class.getName());
  private static final int CHANGES_AT_ONCE = 8;

  /** How far off a message is put when the cancel or reschedule that settles it is right behind. */
  private static final Duration UNTIL_CHANGED = Duration.ofDays(365);

  private final Squirrel squirrel;
  private final OutboxTable table;
  private final Consumer<Parked> onParked;
  private final ExecutorService changeThreads =
      Executors.newCachedThreadPool(Daemons.named("squirrel-outbox-change"));

  /** The refusal that stopped this round's publishes, for want of room under maxPending. */
  private @Nullable SquirrelException noRoom;

  /** Such a refusal, until a round passes without one. */
  private @Nullable SquirrelException lastNoRoom;

  Courier(Squirrel squirrel, OutboxTable table, Consumer<Parked> onParked) {
    this.squirrel = squirrel;
    this.table = table;
    this.onParked = onParked;
  }

  void beginRound() {
    noRoom = null;
  }

  /** Throws if publishes had to stay behind. The cancels that may make room have gone by now. */
  void endRound() {
    lastNoRoom = noRoom;
    if (noRoom != null) {
      throw noRoom;
    }
  }

  void deliver(Shipment shipment) throws SQLException, InterruptedException {
    Trip trip = new Trip(shipment);
    Map<Boolean, List<Row>> isPublish =
        shipment.rows().stream()
            .collect(Collectors.partitioningBy(r -> r.action() == Action.PUBLISH));
    try {
      trip.publish(isPublish.getOrDefault(true, List.of()));
      trip.change(isPublish.getOrDefault(false, List.of()));
    } finally {
      // A reschedule that went on trying could land after a later one.
      trip.inFlight.values().forEach(sent -> sent.answer().cancel(true));
      table.delete(trip.arrived);
    }
  }

  void close() {
    changeThreads.shutdownNow();
  }

  /** A wrong token or a proxy's error page is no fault of the row, and will be put right. */
  private static boolean isForGood(SquirrelException refusal, Action action) {
    if (refusal.code().equals(SquirrelClient.UNEXPECTED_REPLY)) {
      return refusal.status() == 413;
    }
    return refusal instanceof SquirrelException.Invalid
        || refusal instanceof SquirrelException.Forbidden
        || (refusal instanceof SquirrelException.Conflict && action != Action.PUBLISH)
        || (refusal instanceof SquirrelException.NotFound && action != Action.PUBLISH);
  }

  /** The cancel or reschedule found its message, but lost the race with the due time. */
  private static boolean isTooLate(SquirrelException refusal) {
    return refusal.code().equals("already-routed") || refusal.code().equals("not-scheduled");
  }

  private final class Trip {
    final List<Row> arrived = new ArrayList<>();
    final Map<String, Sent> inFlight = new LinkedHashMap<>();
    private final Shipment shipment;
    private final Holds holds = new Holds();
    private long renewAt = nextRenewal();

    Trip(Shipment shipment) {
      this.shipment = shipment;
    }

    /** Publishes as one batch. A refusal halves it, until the row at fault stands alone. */
    void publish(List<Row> candidates) throws SQLException, InterruptedException {
      List<Row> rows = holds.free(candidates);
      if (rows.isEmpty()) {
        return;
      }
      if (noRoom != null) {
        rows.forEach(holds::behind);
        return;
      }
      try {
        // The client repeats a single message for long, and cancels must not wait behind that.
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
        if (rows.size() > 1 && (full || isForGood(refusal, Action.PUBLISH))) {
          publish(rows.subList(0, rows.size() / 2));
          publish(rows.subList(rows.size() / 2, rows.size()));
        } else if (full) {
          noRoom = refusal;
          holds.behind(rows.get(0));
        } else {
          park(rows.get(0), refusal);
        }
      }
    }

    /** Squirrel takes a publish under a cancelled message's key for a repeat, and sends nothing. */
    private void accept(Row row, Published answer) throws SQLException {
      if (answer.state() == MessageState.CANCELLED && !shipment.isCancelledLater(row)) {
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
    void change(List<Row> rows) throws SQLException, InterruptedException {
      for (Row row : rows) {
        if (inFlight.size() == CHANGES_AT_ONCE || inFlight.containsKey(row.message())) {
          finish();
        }
        if (holds.free(List.of(row)).isEmpty()) {
          continue;
        }
        if (row.action() == Action.RESCHEDULE && shipment.isChangedLater(row)) {
          // Its time may have passed, and it would set off what a later row puts off.
          arrived.add(row);
        } else {
          inFlight.put(row.message(), new Sent(row, changeThreads.submit(() -> send(row))));
        }
      }
      finish();
    }

    private void finish() throws SQLException, InterruptedException {
      for (Sent sent : inFlight.values()) {
        Row row = sent.row();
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

    private Envelope envelope(Row row) {
      Envelope envelope = Json.read(shipment.request(row), Envelope.class);
      return shipment.isChangedLater(row)
          ? envelope.toBuilder().deliverAt(null).delay(UNTIL_CHANGED).build()
          : envelope;
    }

    private Trace send(Row row) {
      Change change = Json.read(shipment.request(row), Change.class);
      MessageRef message = change.message();
      return row.action() == Action.CANCEL
          ? squirrel.messages().cancel(message)
          : squirrel.messages().reschedule(message, new Messages.Due(null, change.deliverAt()));
    }

    /** Parks the row, or throws the refusal if it is one that may pass. */
    private void park(Row row, SquirrelException refusal) throws SQLException {
      if (!isForGood(refusal, row.action())) {
        throw refusal;
      }
      String error = refusal.code() + ": " + refusal.detail();
      if (row.action() == Action.PUBLISH) {
        holds.behind(row);
      }
      Parked parked = table.park(row, error);
      LOG.log(
          Level.ERROR,
          "Parked outbox row %s in %s, the %s: %s"
              .formatted(parked.id(), table.database(), describe(row), error));
      onParked.accept(parked);
    }

    /**
     * Waits for an answer, and keeps the shipment's leases alive meanwhile.
     *
     * @param presumed the refusal to assume if the answer is slow; null to wait on
     */
    private <T> T await(Future<T> answer, @Nullable SquirrelException presumed)
        throws SQLException, InterruptedException {
      while (true) {
        try {
          return answer.get(renewAt - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
          if (shipment.isOutdated(table)) {
            // Squirrel is away. When it is back, no message must set off ahead of its cancel.
            answer.cancel(true);
            throw new SquirrelException.Unavailable("no-answer", "Squirrel does not answer", e);
          }
          table.lease(shipment.rows());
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

    private static String describe(Row row) {
      return row.action().stored() + " of " + Rules.quote(row.message());
    }
  }

  private record Sent(Row row, Future<Trace> answer) {}
}
