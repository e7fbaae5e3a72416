package dev.squirrelmq.engine.catalog;

import dev.squirrelmq.Rules;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Topic patterns with RabbitMQ's meaning, each leading to a value. A match visits each node at most
 * once, with the set of places in the topic that can lead there, so it never backtracks however
 * many {@code #} the patterns have. Once filled, it is safe for many threads.
 *
 * <p>No wildcard stands for {@link Rules#RESERVED_WORD} as the first word of a topic.
 */
public final class TopicTrie<V> {
  /** A word that no pattern names, which only wildcards match. */
  private static final String ANY_OTHER_WORD = "*";

  private static final int MOST_COVER_STATES = 512;

  private final Node<V> root = new Node<>(false);

  public static TopicTrie<String> of(Collection<String> patterns) {
    TopicTrie<String> trie = new TopicTrie<>();
    patterns.forEach(pattern -> trie.add(pattern, pattern));
    return trie;
  }

  public static List<String> words(String topicOrPattern) {
    return List.of(topicOrPattern.split("\\.", -1));
  }

  public void add(String pattern, V value) {
    Node<V> node = root;
    for (String word : words(pattern)) {
      // "#.#" means "#".
      if (!(node.repeats && word.equals("#"))) {
        node = node.children.computeIfAbsent(word, key -> new Node<>(key.equals("#")));
      }
    }
    node.values.add(value);
  }

  /** The values of the patterns that match, once for each pattern. */
  public List<V> match(String topic) {
    List<String> words = words(topic);
    Map<String, BigInteger> placesOf = new HashMap<>();
    for (int place = 0; place < words.size(); place++) {
      placesOf.merge(words.get(place), BigInteger.ONE.shiftLeft(place), BigInteger::or);
    }
    List<V> values = new ArrayList<>();
    if (Rules.isReserved(topic)) {
      visit(root.children.get(Rules.RESERVED_WORD), BigInteger.TWO, placesOf, words.size(), values);
    } else {
      visit(root, BigInteger.ONE, placesOf, words.size(), values);
    }
    return values;
  }

  /**
   * Bit n of {@code places} is set if the pattern so far can stand for the topic's first n words.
   */
  private void visit(
      @Nullable Node<V> node,
      BigInteger places,
      Map<String, BigInteger> placesOf,
      int length,
      List<V> values) {
    if (node == null || places.signum() == 0) {
      return;
    }
    if (places.testBit(length)) {
      values.addAll(node.values);
    }
    for (String word :
        node.children.size() < placesOf.size() ? node.children.keySet() : placesOf.keySet()) {
      visit(
          node.children.get(word),
          places.and(placesOf.getOrDefault(word, BigInteger.ZERO)).shiftLeft(1),
          placesOf,
          length,
          values);
    }
    visit(node.children.get("*"), places.clearBit(length).shiftLeft(1), placesOf, length, values);
    BigInteger fromFirst =
        BigInteger.ONE
            .shiftLeft(length + 1)
            .subtract(BigInteger.ONE.shiftLeft(places.getLowestSetBit()));
    visit(node.children.get("#"), fromFirst, placesOf, length, values);
  }

  public boolean matches(String topic) {
    return !match(topic).isEmpty();
  }

  /**
   * Whether every topic that a pattern matches is matched here, by one pattern or another. It tries
   * the hardest topics: those with an unknown word for each wildcard. A question that is too
   * intricate to settle quickly is answered with no.
   */
  public boolean covers(String pattern) {
    List<String> words = words(pattern);
    // A topic has a word at least, so a pattern of "#" alone asks for no more than "*.#".
    if (words.stream().allMatch("#"::equals)) {
      words = List.of("*", "#");
    }
    Node<V> first = root;
    if (Rules.isReserved(pattern)) {
      first = root.children.get(Rules.RESERVED_WORD);
      words = words.subList(1, words.size());
    }
    Set<Set<Node<V>>> cases = Set.of(start(first));
    for (String word : words) {
      Set<Set<Node<V>>> next = new HashSet<>();
      for (Set<Node<V>> at : cases) {
        if (word.equals("#")) {
          while (next.add(at)) {
            at = step(at, ANY_OTHER_WORD);
          }
        } else {
          next.add(step(at, word));
        }
      }
      if (next.size() > MOST_COVER_STATES) {
        return false;
      }
      cases = next;
    }
    return cases.stream().allMatch(at -> at.stream().anyMatch(node -> !node.values.isEmpty()));
  }

  private Set<Node<V>> start(@Nullable Node<V> first) {
    Set<Node<V>> at = new HashSet<>();
    enter(first, at);
    return at;
  }

  private Set<Node<V>> step(Set<Node<V>> from, String word) {
    Set<Node<V>> to = new HashSet<>();
    for (Node<V> node : from) {
      if (node.repeats) {
        to.add(node);
      }
      enter(node.children.get(word), to);
      enter(node.children.get("*"), to);
    }
    return to;
  }

  /** A {@code #} may stand for no word, so it is entered together with its parent. */
  private void enter(@Nullable Node<V> node, Set<Node<V>> at) {
    if (node != null && at.add(node)) {
      enter(node.children.get("#"), at);
    }
  }

  private static final class Node<V> {
    final Map<String, Node<V>> children = new HashMap<>(2);
    final List<V> values = new ArrayList<>(0);
    final boolean repeats;

    Node(boolean repeats) {
      this.repeats = repeats;
    }
  }
}
