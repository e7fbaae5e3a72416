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
 * Rows that this instance has leased, and that need not wait for any other row.
 *
 * @param lastChanges for a message that a row in the table cancels or reschedules, the last such id
 * @param lastCancels the same for cancels alone
 */
record OutboxBatch(
    List<OutboxRow> rows,
    Map<Long, byte[]> requests,
    Map<String, Long> lastChanges,
    Map<String, Long> lastCancels) {
  /** Claims the rows that may be sent now, from available rows given oldest first. */
  static OutboxBatch claim(OutboxTable table, List<OutboxRow> available) throws SQLException {
    BlockedKeys blocked = new BlockedKeys();
    List<Long> ids = available.stream().map(OutboxRow::id).toList();
    Set<String> orderKeys = distinct(available, OutboxRow::orderKey);
    if (!orderKeys.isEmpty()) {
      table
          .firstOthers(orderKeys, ids)
          .forEach(o -> blocked.behindOrderKey(o.getKey(), o.getValue()));
    }
    Set<Long> onHand = Set.copyOf(ids);
    Map<String, Long> lastChanges = new HashMap<>();
    Map<String, Long> lastCancels = new HashMap<>();
    for (OutboxRow row : table.about(distinct(available, OutboxRow::message))) {
      // Changes are sent after publishes, so a publish that follows one waits for the next round.
      boolean overtakes =
          row.action() == OutboxAction.PUBLISH && lastChanges.containsKey(row.message());
      if (overtakes) {
        blocked.behindMessage(row.message(), row.id() - 1);
      } else if (!onHand.contains(row.id())) {
        blocked.behindMessage(row.message(), row.id());
      }
      if (row.action() != OutboxAction.PUBLISH) {
        lastChanges.put(row.message(), row.id());
      }
      if (row.action() == OutboxAction.CANCEL) {
        lastCancels.put(row.message(), row.id());
      }
    }
    List<OutboxRow> free = blocked.free(available);
    Map<Long, byte[]> requests = free.isEmpty() ? Map.of() : table.claim(free);
    free.stream().filter(row -> !requests.containsKey(row.id())).forEach(blocked::behind);
    List<OutboxRow> own =
        blocked.free(free).stream().filter(r -> requests.containsKey(r.id())).toList();
    return new OutboxBatch(own, requests, lastChanges, lastCancels);
  }

  byte[] request(OutboxRow row) {
    return requireNonNull(requests.get(row.id()));
  }

  /** Whether a later row cancels or reschedules this row's message. */
  boolean isChangedLater(OutboxRow row) {
    return lastChanges.getOrDefault(row.message(), Long.MIN_VALUE) > row.id();
  }

  boolean isCancelledLater(OutboxRow row) {
    return lastCancels.getOrDefault(row.message(), Long.MIN_VALUE) > row.id();
  }

  /** Whether a due time that it sets has been cancelled or moved since it was claimed. */
  boolean isOutdated(OutboxTable table) throws SQLException {
    Set<String> messages =
        distinct(
            rows,
            row ->
                row.action() == OutboxAction.CANCEL || isChangedLater(row) ? null : row.message());
    return !messages.isEmpty()
        && table.about(messages).stream()
            .filter(row -> row.action() != OutboxAction.PUBLISH)
            .anyMatch(row -> row.id() > lastChanges.getOrDefault(row.message(), Long.MIN_VALUE));
  }

  private static Set<String> distinct(
      List<OutboxRow> rows, Function<OutboxRow, @Nullable String> field) {
    return rows.stream().map(field).filter(Objects::nonNull).collect(Collectors.toSet());
  }
}
