package dev.squirrelmq.cli;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Trace;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which messages to list. */
final class MessageFilter {
  @Option(names = "--topic", paramLabel = "PATTERN", description = "Such as 'order.#'.")
  private @Nullable String topic;

  @Option(names = "--tenant", paramLabel = "TENANT", description = "With this tenant.")
  private @Nullable String tenant;

  @Option(
      names = "--idempotency-key",
      paramLabel = "KEY",
      description = "With this idempotency key.")
  private @Nullable String idempotencyKey;

  @Option(names = "--order-key", paramLabel = "KEY", description = "With this order key.")
  private @Nullable String orderKey;

  @Option(
      names = "--contains",
      paramLabel = "TEXT",
      description =
          "With this text in the body, a header, a key or the tenant, in any letter case.")
  private @Nullable String contains;

  @Option(names = "--from", paramLabel = "TIME", description = "Published at or after.")
  private @Nullable Instant from;

  @Option(names = "--to", paramLabel = "TIME", description = "Published before.")
  private @Nullable Instant to;

  @Option(names = "--limit", paramLabel = "N", description = "At most this many; 100 by default.")
  private int limit = Paging.FIRST.limit();

  void list(
      ClientCommand task,
      @Nullable MessageState state,
      @Nullable DeliveryState delivery,
      TextTable<Trace> table) {
    MessageQuery query =
        new MessageQuery(
            topic, state, tenant, idempotencyKey, orderKey, from, to, contains, delivery);
    if (contains == null && delivery == null) {
      Messages messages = task.squirrel().messages();
      task.show(
          paging ->
              state == MessageState.SCHEDULED
                  ? messages.listByDueTime(query, paging)
                  : messages.list(query, paging),
          limit,
          table);
    } else {
      new RunningSearch(task, table).show(query, limit);
    }
  }
}
