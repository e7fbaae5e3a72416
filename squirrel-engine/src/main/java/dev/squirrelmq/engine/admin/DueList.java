package dev.squirrelmq.engine.admin;

import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Trace;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.expression.Evaluator;
import dev.squirrelmq.engine.spi.store.ScheduleTable;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists scheduled messages, due next first. A page ends early once it has cost enough. */
record DueList(Tables tables, Access access, Evaluator evaluator, MessageQuery query) {
  private static final int MOST_EXAMINED = 5000;
  private static final int CHUNK = 250;
  private static final Pattern CURSOR = Pattern.compile("(\\d{1,18})-([1-8]?\\d{1,18})");

  Page<Trace> page(Paging paging) {
    if (query.state() != null && query.state() != MessageState.SCHEDULED) {
      throw new SquirrelException.Invalid("only scheduled messages can be listed by due time");
    }
    if (query.contains() != null || query.delivery() != null) {
      throw new SquirrelException.Invalid("a list by due time takes neither contains nor delivery");
    }
    MessageScan search = new MessageScan(tables, access, evaluator, query, null, CHUNK);
    KeyView view = new KeyView(tables, access, evaluator);
    // A scheduled message has no deliveries to read.
    Traces traces = new Traces(tables, access, List.of());
    List<Trace> items = new ArrayList<>();
    ScheduleTable.Place last = place(paging.cursor());
    ScheduleTable.Place lastShown = last;
    for (int examined = 0; examined < MOST_EXAMINED; examined += CHUNK) {
      List<ScheduleTable.Place> places = tables.schedule().after(access.app().id(), last, CHUNK);
      Map<Long, StoredMessage> messages =
          tables.messages().byId(places.stream().map(ScheduleTable.Place::messageId).toList());
      for (ScheduleTable.Place place : places) {
        StoredMessage message = messages.get(place.messageId());
        StoredMessage shown =
            message != null && traces.shows(message) && search.matches(message)
                ? view.head(message)
                : null;
        if (shown != null) {
          if (items.size() == paging.limit()) {
            return new Page<>(items, cursor(lastShown));
          }
          items.add(traces.trace(shown));
          lastShown = place;
        }
        last = place;
      }
      if (places.size() < CHUNK) {
        return new Page<>(items, null);
      }
    }
    return new Page<>(items, cursor(last));
  }

  private static String cursor(ScheduleTable.Place place) {
    return place.dueAt() + "-" + place.messageId();
  }

  private static ScheduleTable.Place place(@Nullable String cursor) {
    if (cursor == null) {
      return new ScheduleTable.Place(0, 0);
    }
    Matcher parts = CURSOR.matcher(cursor);
    if (!parts.matches()) {
      throw Rules.broken("cursor", cursor, "must be the next of an earlier page");
    }
    return new ScheduleTable.Place(Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)));
  }
}
