package dev.squirrelmq.cli.adopt;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.cli.adopt.Definitions.Policy;
import dev.squirrelmq.cli.adopt.Definitions.Queue;
import dev.squirrelmq.rabbitmq.AdoptedNames;
import java.util.Optional;

/** The policy that sends one queue's rejections back to Squirrel. */
final class ReturnsPolicy {
  /** Below the default of 0, so that a policy which the user adds later wins. */
  private static final int YIELDING = -1;

  private ReturnsPolicy() {}

  /** It repeats the keys of the user's policy, since a queue follows only one. */
  static Policy of(Definitions definitions, Queue queue) {
    Optional<Policy> users = definitions.usersPolicy(queue);
    ObjectNode keys = JsonNodeFactory.instance.objectNode();
    users.ifPresent(policy -> policy.definition().forEachEntry(keys::set));
    keys.put("dead-letter-exchange", AdoptedNames.RETURNS_EXCHANGE);
    // Safe dead-lettering needs reject-publish, which would change what a full queue does.
    String overflow =
        definitions
            .setting(queue, "overflow")
            .asText(isBounded(definitions, queue) ? "drop-head" : "reject-publish");
    if (queue.isQuorum() && overflow.equals("reject-publish")) {
      keys.put("dead-letter-strategy", "at-least-once").put("overflow", overflow);
    }
    return new Policy(
        AdoptedNames.policy(queue.name()),
        pattern(queue),
        "queues",
        users.map(policy -> policy.priority() + 1).orElse(YIELDING),
        keys);
  }

  static Optional<Policy> find(Definitions definitions, Queue queue) {
    return definitions.policies().stream().filter(policy -> isFor(queue, policy)).findAny();
  }

  static boolean isFor(Queue queue, Policy policy) {
    return policy.name().equals(AdoptedNames.policy(queue.name()))
        && policy.pattern().equals(pattern(queue));
  }

  static boolean isBounded(Definitions definitions, Queue queue) {
    return definitions.has(queue, "max-length") || definitions.has(queue, "max-length-bytes");
  }

  private static String pattern(Queue queue) {
    return AdoptedNames.policyPattern(queue.name());
  }
}
