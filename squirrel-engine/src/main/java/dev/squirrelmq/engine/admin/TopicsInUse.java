package dev.squirrelmq.engine.admin;

import dev.squirrelmq.engine.catalog.TopicTrie;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.MessageTable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The topics of an app's kept messages that some patterns match. If they are few, the index by
 * topic finds their messages without a look at any other.
 *
 * @param topics null if they are too many, so that every message is a candidate
 */
record TopicsInUse(long appId, @Nullable Set<String> topics) {
  private static final int MOST_SCANNED = 1000;

  static TopicsInUse matching(MessageTable messages, long appId, List<String> patterns, int most) {
    if (patterns.size() > most) {
      return all(appId);
    }
    TopicTrie<String> trie = TopicTrie.of(patterns);
    Set<String> topics = new HashSet<>();
    for (String pattern : patterns) {
      String prefix = beforeFirstWildcard(pattern);
      List<String> found =
          prefix.equals(pattern) ? List.of(pattern) : messages.topics(appId, prefix, MOST_SCANNED);
      found.stream().filter(trie::matches).forEach(topics::add);
      if (found.size() == MOST_SCANNED || topics.size() > most) {
        return all(appId);
      }
    }
    return new TopicsInUse(appId, topics);
  }

  static TopicsInUse all(long appId) {
    return new TopicsInUse(appId, null);
  }

  List<Long> messageIds(MessageTable messages, IdRange range) {
    if (topics == null) {
      return messages.ids(appId, MessageTable.Lookup.ALL, range);
    }
    return range.merge(
        topics.stream()
            .map(topic -> new MessageTable.Lookup(MessageTable.Field.TOPIC, topic))
            .map(lookup -> messages.ids(appId, lookup, range)));
  }

  private static String beforeFirstWildcard(String pattern) {
    return String.join(
        ".",
        TopicTrie.words(pattern).stream()
            .takeWhile(word -> !word.equals("*") && !word.equals("#"))
            .toList());
  }
}
