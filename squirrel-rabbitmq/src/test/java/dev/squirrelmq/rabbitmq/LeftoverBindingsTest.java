package dev.squirrelmq.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Source;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeftoverBindingsTest {
  @ParameterizedTest
  @CsvSource({
    "topic,  order.#, order.#, order.#,   shop,  true",
    "topic,  *.paid,  #,       order.*,   shop,  true",
    "topic,  #.a.#,   a,       #,         shop,  true",
    "topic,  user.#,  #,       order.#,   shop,  false",
    "topic,  user.#,  order.#, #,         shop,  false",
    "topic,  *,       *.*,     #,         shop,  false",
    "topic,  order.#, order.#, order.#,   other, false",
    "direct, *,       a,       a,         shop,  false",
    "direct, a/b,     a/b,     odd,       shop,  true",
    "fanout, any,     '',      order.add, shop,  true"
  })
  void aBindingCountsOnlyIfAMessageCanTakeBothWays(
      String type, String bound, String tapped, String topic, String filter, boolean doubles) {
    var source = new Source.Amqp("x", List.of(tapped), "odd", null, Map.of("from", "shop"));
    SubscriptionSettings subscription =
        SubscriptionSettings.builder(new TargetSettings.Amqp("q", null, false), topic)
            .filter(new SubscriptionSettings.Filter(null, Map.of("from", filter)))
            .build();

    assertThat(
            LeftoverBindings.doubles(
                new LeftoverBindings.Bound("x", type, bound), source, subscription))
        .isEqualTo(doubles);
  }
}
