package dev.squirrelmq.cli.adopt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.squirrelmq.cli.adopt.Definitions.Binding;
import dev.squirrelmq.json.Json;
import java.util.List;

/**
 * Before a binding is removed, it is noted as a binding to an exchange that nobody can publish to.
 * So the broker itself holds what an undo needs: in its exports too, and as long as the queue
 * exists.
 */
final class FormerBindings {
  static final String EXCHANGE = "squirrel.adopted";

  private FormerBindings() {}

  static List<Binding> notes(Definitions definitions, String queue) {
    return definitions.bindings(queue).stream()
        .filter(binding -> binding.exchange().equals(EXCHANGE))
        .toList();
  }

  static Binding noteOf(Binding original) {
    return new Binding(
        EXCHANGE,
        original.destination(),
        original.key(),
        JsonNodeFactory.instance
            .objectNode()
            .put("exchange", original.exchange())
            .put("arguments", original.arguments().toString()),
        "");
  }

  static Binding originalOf(Binding note) {
    return new Binding(
        note.arguments().path("exchange").asText(),
        note.destination(),
        note.key(),
        Json.tree(
            "a binding of " + EXCHANGE,
            note.arguments().path("arguments").asText("{}").getBytes(UTF_8)),
        "");
  }
}
