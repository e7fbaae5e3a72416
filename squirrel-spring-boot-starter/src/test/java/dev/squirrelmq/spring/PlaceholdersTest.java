package dev.squirrelmq.spring;

import static dev.squirrelmq.spring.Applications.merged;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Page;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.Squirrel;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlaceholdersTest {
  static class Lists {
    @SquirrelListener(subscription = "commas", topics = "${shop.topics}")
    void commas() {}

    @SquirrelListener(subscription = "array", topics = "#{'${shop.topics}'.split(',')}")
    void array() {}

    @SquirrelListener(subscription = "collection", topics = "#{{'a.add', 'a.del'}}")
    void collection() {}

    @SquirrelListener(subscription = "full-width", topics = "${shop.typed}")
    void fullWidth() {}

    @SquirrelListener(subscription = "yaml", topics = "${shop.topicList:unused}")
    void yaml() {}

    @SquirrelListener(
        subscription = "mixed",
        topics = {"a.add", "${absent:a.add,a.del}", "${absent:}"})
    void mixed() {}
  }

  static class Values {
    @SquirrelListener(
        subscription = "${name:credit}",
        topics = "${topics:a}",
        concurrency = "${concurrency:1-2}",
        prefetch = "${prefetch:#{null}}",
        lease = "${lease:#{T(java.time.Duration).ofSeconds(9)}}",
        maxAttempts = "${attempts:#{2 * 4}}",
        initialDelay = "${first:1s}",
        multiplier = "${multiplier:1.5}",
        maxDelay = "${longest:1m}")
    void listen() {}
  }

  @Test
  void everyWayToWriteTwoTopicsGivesTwoTopics(@TempDir Path folder) {
    merged(folder)
        .withBean(Lists.class)
        .withPropertyValues(
            "shop.topics=a.add, a.del",
            "shop.typed=\u3000a.add\u00a0，\u3000a.del、",
            "shop.topicList[0]=a.add",
            "shop.topicList[1]=a.del")
        .run(
            context ->
                assertThat(Page.all(context.getBean(Squirrel.class).subscriptions()::list))
                    .hasSize(6)
                    .allSatisfy(
                        made ->
                            assertThat(made.settings().topics())
                                .containsExactly("a.add", "a.del")));
  }

  @Test
  void theOtherAttributesTakeOneValueEach(@TempDir Path folder) {
    merged(folder)
        .withBean(Values.class)
        .withPropertyValues("name=\u3000points\u3000")
        .run(
            context ->
                assertThat(
                        context
                            .getBean(Squirrel.class)
                            .subscriptions()
                            .get("points")
                            .settings()
                            .retry())
                    .isEqualTo(
                        new RetryPolicy(8, Duration.ofSeconds(1), 1.5, Duration.ofMinutes(1))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name=#{null}         | subscription "" must be
          name=a，b            | subscription "a，b" must be
          name=#{{'a', 'b'}}   | must give one value, but gives 2
          topics=，            | topics
          topics=a.add a.del   | must hold no white space
          topics=${missing}    | cannot be resolved
          topics=#{@noBean}    | cannot be resolved
          concurrency=1，2     | must be a number or a range
          multiplier=1，5      | must be a number
          """)
  void aValueThatMakesNoSenseStopsTheStart(String setting, String reason, @TempDir Path folder) {
    merged(folder)
        .withBean(Values.class)
        .withPropertyValues(setting)
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .rootCause()
                    .hasMessageContainingAll("Values.listen", reason));
  }
}
