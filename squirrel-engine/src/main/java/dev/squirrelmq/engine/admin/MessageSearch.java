package dev.squirrelmq.engine.admin;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Trace;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.tx.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list of messages, newest first. It ends early, with a cursor, once it has cost
 * enough.
 */
final class MessageSearch {
  private static final int MOST_EXAMINED = 5000;

  // A search by text or by delivery may have to pass over most messages, so its page goes further.
  private static final int MOST_EXAMINED_IN_DEPTH = 100_000;
  private static final long LONGEST_NANOS = Duration.ofSeconds(5).toNanos();

  private static final int MOST_LEGS_AND_ATTEMPTS = 10_000;
  private static final int TEXT_PER_ATTEMPT = 100;
  private static final int LEAST_STEP = 200;
  private static final int TRACED_AT_ONCE = 25;

  private final CallerScope scope;
  private final Access access;
  private final MessageQuery query;
  private final Paging paging;
  private final boolean inDepth;
  private final long began = System.nanoTime();
  private final List<Trace> items = new ArrayList<>();
  private int bulk;

  MessageSearch(CallerScope scope, MessageQuery query, Paging paging) {
    this.scope = scope;
    this.access = scope.access();
    this.query = query;
    this.paging = paging;
    if (query.contains() != null) {
      access.requireBodies("search in bodies");
    }
    this.inDepth = query.contains() != null || query.delivery() != null;
  }

  Page<Trace> page() {
    MessageScan scan = scope.read(this::begin);
    while (true) {
      long stepBegan = System.nanoTime();
      Optional<Page<Trace>> page = scope.read(tables -> advance(scan, tables));
      if (page.isPresent()) {
        return page.get();
      }
      LockSupport.parkNanos(scope.writer().congestion().pauseNanos(System.nanoTime() - stepBegan));
    }
  }

  private MessageScan begin(Tables tables) {
    MessageIndex index = MessageIndex.choose(tables, access, query);
    int stepSize = Math.max(paging.limit() + 1, LEAST_STEP);
    MessageScan scan = new MessageScan(tables, access, scope.evaluator(), query, index, stepSize);
    scan.skipTo(Deliveries.cursor(paging, Long.MAX_VALUE));
    return scan;
  }

  /**
   * Goes on within one read. A search in depth takes one step in each, and other lists take all.
   */
  private Optional<Page<Trace>> advance(MessageScan scan, Tables tables) {
    KeyView view = new KeyView(tables, access, scope.evaluator());
    do {
      OptionalLong fullAt = add(scan.step(tables), tables, view);
      if (fullAt.isPresent()) {
        return Optional.of(upTo(fullAt.getAsLong()));
      }
      if (scan.hasEnded()) {
        return Optional.of(new Page<>(items, null));
      }
      if (scan.examined() >= (inDepth ? MOST_EXAMINED_IN_DEPTH : MOST_EXAMINED)
          || System.nanoTime() - began > LONGEST_NANOS) {
        return Optional.of(upTo(scan.position()));
      }
    } while (!inDepth);
    return Optional.empty();
  }

  /** Adds what the caller may see. If that fills the page, it returns where the next one begins. */
  private OptionalLong add(List<StoredMessage> matches, Tables tables, KeyView view) {
    DeliveryState delivery = query.delivery();
    for (int start = 0; start < matches.size(); start += TRACED_AT_ONCE) {
      List<StoredMessage> some =
          matches.subList(start, Math.min(matches.size(), start + TRACED_AT_ONCE));
      Traces traces = new Traces(tables, access, some.stream().map(StoredMessage::id).toList());
      for (StoredMessage message : some) {
        if (!traces.shows(message) || (delivery != null && !traces.has(message, delivery))) {
          continue;
        }
        StoredMessage shown = view.head(message);
        if (shown != null) {
          if (items.size() == paging.limit() || bulk > MOST_LEGS_AND_ATTEMPTS) {
            return Ids.parse(items.get(items.size() - 1).id());
          }
          Trace trace = traces.trace(shown);
          items.add(trace);
          bulk += bulk(trace);
        }
        if (view.isPageFull()) {
          return OptionalLong.of(message.id());
        }
      }
    }
    return OptionalLong.empty();
  }

  private Page<Trace> upTo(long id) {
    return new Page<>(items, Long.toString(id), inDepth ? reach(id) : null);
  }

  /** A client key must not learn when a message that it cannot see was published. */
  private @Nullable Instant reach(long id) {
    if (!access.isClient()) {
      return Instant.ofEpochMilli(Ids.timeOf(id));
    }
    return items.isEmpty() ? null : items.get(items.size() - 1).publishedAt();
  }

  /** In deliveries and attempts, of which one with much text counts as several. */
  private static int bulk(Trace trace) {
    return trace.deliveries().size()
        + trace.deliveries().stream()
            .flatMap(leg -> leg.attempts().stream())
            .mapToInt(it -> 1 + Histories.textLength(it.error(), it.response()) / TEXT_PER_ATTEMPT)
            .sum();
  }
}
