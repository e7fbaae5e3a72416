package dev.squirrelmq.server.cli;

import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Trace;
import dev.squirrelmq.engine.route.TopicTrie;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The messages published from now on, oldest first. An app's ids follow the order of its commits,
 * so none can turn up behind one that has been seen.
 */
final class MessageFeed {
  /** Times of publishing may step back a little, where ids never do. */
  private static final Duration CLOCK_SLACK = Duration.ofSeconds(10);

  private final Messages messages;
  private final TopicTrie<String> patterns;
  private final @Nullable String onlyPattern;
  private final @Nullable String tenant;
  private final Deque<Trace> ready = new ArrayDeque<>();

  /** The list runs newest first, so a burst is walked back and then read again page by page. */
  private final Deque<Supplier<Page<Trace>>> unread = new ArrayDeque<>();

  private Mark after;
  private Mark upTo;

  MessageFeed(Messages messages, List<String> patterns, @Nullable String tenant) {
    this.messages = messages;
    this.patterns = TopicTrie.of(patterns);
    this.onlyPattern = patterns.size() == 1 ? patterns.get(0) : null;
    this.tenant = tenant;
    this.after = newest(messages);
    this.upTo = after;
  }

  /** Empty if there is none yet. */
  Optional<Trace> next() {
    if (ready.isEmpty() && unread.isEmpty()) {
      findPages();
    }
    while (ready.isEmpty() && !unread.isEmpty()) {
      unread.pop().get().items().stream().filter(this::isWanted).forEach(ready::push);
    }
    return Optional.ofNullable(ready.poll());
  }

  private void findPages() {
    Mark newest = newest(messages);
    if (newest.id() <= upTo.id()) {
      return;
    }
    after = upTo;
    upTo = newest;
    Instant from = (after.at().isBefore(upTo.at()) ? after : upTo).at().minus(CLOCK_SLACK);
    MessageQuery query = new MessageQuery(onlyPattern, null, tenant, null, null, from, null);
    // A cursor keeps its place while more is published. The first page has none, so it is kept.
    Page<Trace> first = messages.list(query, Paging.FIRST);
    unread.push(() -> first);
    for (Page<Trace> page = first; page.next() != null && isAllNew(page); ) {
      Paging older = new Paging(Paging.FIRST.limit(), page.next());
      unread.push(() -> messages.list(query, older));
      page = messages.list(query, older);
    }
  }

  private boolean isAllNew(Page<Trace> page) {
    return page.items().stream().allMatch(trace -> Mark.of(trace).id() > after.id());
  }

  private boolean isWanted(Trace trace) {
    long id = Mark.of(trace).id();
    return id > after.id() && id <= upTo.id() && patterns.matches(trace.topic());
  }

  private static Mark newest(Messages messages) {
    return messages.list(MessageQuery.ALL, new Paging(1, null)).items().stream()
        .map(Mark::of)
        .findFirst()
        .orElse(Mark.START);
  }

  private record Mark(long id, Instant at) {
    static final Mark START = new Mark(0, Instant.EPOCH);

    static Mark of(Trace trace) {
      return new Mark(Long.parseLong(trace.id()), trace.publishedAt());
    }
  }
}
