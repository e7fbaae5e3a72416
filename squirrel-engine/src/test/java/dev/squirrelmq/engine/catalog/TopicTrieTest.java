package dev.squirrelmq.engine.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicTrieTest {
  @Property(seed = "1", tries = 3000)
  void matchesWhatANaiveMatcherMatches(
      @ForAll("patterns") List<String> patterns, @ForAll("topic") String topic) {
    assertThat(TopicTrie.of(patterns).match(topic))
        .containsExactlyInAnyOrderElementsOf(
            patterns.stream().filter(pattern -> naive(pattern, topic)).toList());
  }

  @Property(seed = "2", tries = 500)
  void coversAPatternExactlyWhenNoTopicEscapes(
      @ForAll("patterns") List<String> allowed, @ForAll("pattern") String wanted) {
    TopicTrie<String> trie = TopicTrie.of(allowed);
    boolean escapes =
        instances(TopicTrie.words(wanted))
            .filter(words -> !words.isEmpty())
            .map(words -> String.join(".", words))
            .anyMatch(topic -> allowed.stream().noneMatch(pattern -> naive(pattern, topic)));
    assertThat(trie.covers(wanted)).isEqualTo(!escapes);
  }

  @ParameterizedTest
  @CsvSource({
    "order.#,order.*.refund,true",
    "order.*,order.#,false",
    "*.#,#,true",
    "#.*,*.#,true",
    "a a.*.#,a.#,true",
    "order.add,order.*,false"
  })
  void coverageIsAboutTopicsNotSpelling(String allowed, String wanted, boolean covered) {
    assertThat(TopicTrie.of(List.of(allowed.split(" ", -1))).covers(wanted)).isEqualTo(covered);
  }

  @Test
  void aPatternThatWouldTakeABacktrackingMatcherForEverIsAnswered() {
    TopicTrie<String> trie = TopicTrie.of(List.of("#.a.".repeat(60) + "b"));
    assertThat(trie.matches("a.".repeat(126) + "c")).isFalse();
    assertThat(trie.matches("a.".repeat(126) + "b")).isTrue();
  }

  @Provide
  Arbitrary<String> topic() {
    return Arbitraries.of("a", "b", "A")
        .list()
        .ofMinSize(1)
        .ofMaxSize(6)
        .map(words -> String.join(".", words));
  }

  @Provide
  Arbitrary<String> pattern() {
    return Arbitraries.of("a", "b", "*", "#")
        .list()
        .ofMinSize(1)
        .ofMaxSize(4)
        .map(words -> String.join(".", words));
  }

  @Provide
  Arbitrary<List<String>> patterns() {
    return pattern().list().uniqueElements().ofMaxSize(6);
  }

  @Test
  void onlyAPatternThatBeginsWithTheReservedWordMatchesOrCoversItsTopics() {
    List<String> others = List.of("#", "*.dead", "*.*", "#.dead", "#._squirrel.#");
    List<String> reserved = List.of("_squirrel.#", "_squirrel.*", "_squirrel.dead");
    TopicTrie<String> trie = TopicTrie.of(others);

    assertThat(trie.match("_squirrel.dead")).isEmpty();
    assertThat(trie.match("_squirrel")).isEmpty();
    assertThat(trie.match("a._squirrel")).containsExactlyInAnyOrder("#", "*.*", "#._squirrel.#");
    assertThat(reserved).noneMatch(trie::covers);

    reserved.forEach(pattern -> trie.add(pattern, pattern));
    assertThat(trie.match("_squirrel.dead")).containsExactlyInAnyOrderElementsOf(reserved);
    assertThat(reserved).allMatch(trie::covers);
    assertThat(TopicTrie.of(List.of("_squirrel.dead")).covers("_squirrel.*")).isFalse();
  }

  /** The pattern's topics, with up to five unknown words for each {@code #}. */
  private static Stream<List<String>> instances(List<String> pattern) {
    if (pattern.isEmpty()) {
      return Stream.of(List.of());
    }
    String word = pattern.get(0);
    Stream<List<String>> heads =
        word.equals("#")
            ? IntStream.rangeClosed(0, 5).mapToObj(n -> Collections.nCopies(n, "z"))
            : Stream.of(List.of(word.replace('*', 'z')));
    return heads.flatMap(
        head ->
            instances(pattern.subList(1, pattern.size()))
                .map(rest -> Stream.concat(head.stream(), rest.stream()).toList()));
  }

  private static boolean naive(String pattern, String topic) {
    return naive(TopicTrie.words(pattern), TopicTrie.words(topic));
  }

  private static boolean naive(List<String> pattern, List<String> topic) {
    if (pattern.isEmpty()) {
      return topic.isEmpty();
    }
    List<String> rest = pattern.subList(1, pattern.size());
    if (pattern.get(0).equals("#")) {
      return IntStream.rangeClosed(0, topic.size())
          .anyMatch(skipped -> naive(rest, topic.subList(skipped, topic.size())));
    }
    return !topic.isEmpty()
        && (pattern.get(0).equals("*") || pattern.get(0).equals(topic.get(0)))
        && naive(rest, topic.subList(1, topic.size()));
  }
}
