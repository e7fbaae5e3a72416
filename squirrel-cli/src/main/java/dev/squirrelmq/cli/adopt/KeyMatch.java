package dev.squirrelmq.cli.adopt;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.squirrelmq.rabbitmq.AdoptedNames;
import dev.squirrelmq.rabbitmq.RoutingKeys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The topics and the filter that match what some binding keys match. A routing key such as {@code
 * order.new item} matches {@code order.#}, but is no valid topic. Such a message has the source's
 * topic, so the filter matches its routing key instead.
 */
record KeyMatch(List<String> topics, @Nullable String when) {
  private static final String ROUTING_KEY = "headers[\"" + RoutingKeys.HEADER + "\"]";

  static KeyMatch of(String exchangeType, Collection<String> keys, String sourceTopic) {
    boolean wildcards = exchangeType.equals("topic");
    if (exchangeType.equals("fanout")
        || (wildcards && keys.stream().anyMatch(key -> key.matches("#(\\.#)*")))) {
      return new KeyMatch(List.of("#"), null);
    }
    List<String> topics = new ArrayList<>();
    List<String> tests = new ArrayList<>();
    for (String key : keys) {
      if (wildcards ? RoutingKeys.isPattern(key) : RoutingKeys.isTopic(key)) {
        topics.add(key);
      }
      if (!RoutingKeys.isTopic(key)) {
        tests.add(wildcards ? matches(key) : ROUTING_KEY + " == " + string(key));
      }
    }
    if (tests.isEmpty()) {
      return new KeyMatch(topics, null);
    }
    topics.add(sourceTopic);
    return new KeyMatch(
        topics, "topic != " + string(sourceTopic) + " || " + String.join(" || ", tests));
  }

  private static String matches(String pattern) {
    StringBuilder regex = new StringBuilder();
    boolean afterWord = false;
    for (String word : pattern.split("\\.", -1)) {
      if (word.equals("#")) {
        regex.append(afterWord ? "([.][^.]*)*" : "([^.]*[.])*");
      } else {
        regex.append(afterWord ? "[.]" : "");
        regex.append(word.equals("*") ? "[^.]*" : AdoptedNames.literal(word));
        afterWord = true;
      }
    }
    String test = ROUTING_KEY + ".matches(" + string("^" + regex + "$") + ")";
    // To RabbitMQ the empty key has no words, so it does not match "*".
    return !pattern.isEmpty() && Pattern.matches(regex.toString(), "")
        ? ROUTING_KEY + " != \"\" && " + test
        : test;
  }

  /** A JSON string is also a CEL string. */
  private static String string(String text) {
    return TextNode.valueOf(text).toString();
  }
}
