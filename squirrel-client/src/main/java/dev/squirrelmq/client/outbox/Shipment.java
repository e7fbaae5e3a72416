package dev.squirrelmq.client.outbox;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Rows that this instance holds and that nothing else has to precede.
 *
 * @param lastChanges for a message that a row in the table cancels or reschedules, the last such id
 * @param lastCancels the same for cancels alone
 */
record Shipment(
    List<Row> rows,
    Map<Long, byte[]> requests,
    Map<String, Long> lastChanges,
    Map<String, Long> lastCancels) {
  /** Picks from available rows, given oldest first, those that may go now, and claims them. */
  static Shipment claim(OutboxTable table, List<Row> available) throws SQLException {
    Holds holds = new Holds();
    List<Long> ids = available.stream().map(Row::id).toList();
    Set<String> orderKeys = distinct(available, Row::orderKey);
    if (!orderKeys.isEmpty()) {
      table
          .firstOthers(orderKeys, ids)
          .forEach(o -> holds.behindOrderKey(o.getKey(), o.getValue()));
    }
    Set<Long> onHand = Set.copyOf(ids);
    Map<String, Long> lastChanges = new HashMap<>();
    Map<String, Long> lastCancels = new HashMap<>();
    for (Row row : table.about(distinct(available, Row::message))) {
      // Changes are sent after publishes, so a publish that follows one waits for the next round.
      boolean overtakes = row.action() == Action.PUBLISH && lastChanges.containsKey(row.message());
      if (overtakes) {
        holds.behindMessage(row.message(), row.id() - 1);
      } else if (!onHand.contains(row.id())) {
        holds.behindMessage(row.message(), row.id());
      }
      if (row.action() != Action.PUBLISH) {
        lastChanges.put(row.message(), row.id());
      }
      if (row.action() == Action.CANCEL) {
        lastCancels.put(row.message(), row.id());
      }
    }
    List<Row> free = holds.free(available);
    Map<Long, byte[]> requests = free.isEmpty() ? Map.of() : table.claim(free);
    free.stream().filter(row -> !requests.containsKey(row.id())).forEach(holds::behind);
    List<Row> own = holds.free(free).stream().filter(r -> requests.containsKey(r.id())).toList();
    return new Shipment(own, requests, lastChanges, lastCancels);
  }

  byte[] request(Row row) {
    return requireNonNull(requests.get(row.id()));
  }

  /** Whether a later row cancels or reschedules this row's message. */
  boolean isChangedLater(Row row) {
    return lastChanges.getOrDefault(row.message(), Long.MIN_VALUE) > row.id();
  }

  boolean isCancelledLater(Row row) {
    return lastCancels.getOrDefault(row.message(), Long.MIN_VALUE) > row.id();
  }

  /** Whether a due time that it sets has been cancelled or moved since it was claimed. */
  boolean isOutdated(OutboxTable table) throws SQLException {
    Set<String> messages =
        distinct(
            rows,
            row -> row.action() == Action.CANCEL || isChangedLater(row) ? null : row.message());
    return !messages.isEmpty()
        && table.about(messages).stream()
            .filter(row -> row.action() != Action.PUBLISH)
            .anyMatch(row -> row.id() > lastChanges.getOrDefault(row.message(), Long.MIN_VALUE));
  }

  private static Set<String> distinct(List<Row> rows, Function<Row, @Nullable String> field) {
    return rows.stream().map(field).filter(Objects::nonNull).collect(Collectors.toSet());
  }
}
