package dev.squirrelmq.cli.adopt;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.cli.adopt.Definitions.Policy;
import dev.squirrelmq.cli.adopt.Definitions.Queue;
import dev.squirrelmq.rabbitmq.AdoptedNames;
import dev.squirrelmq.rabbitmq.AdoptedPolicy;
import java.util.Optional;

/** The policy that sends one queue's rejections back to Squirrel. */
final class ReturnsPolicy {
  private ReturnsPolicy() {}

  /** It repeats the keys of the user's policy, since a queue follows only one. */
  static Policy of(Definitions definitions, Queue queue) {
    Optional<Policy> users = definitions.usersPolicy(queue);
    ObjectNode keys = JsonNodeFactory.instance.objectNode();
    users.ifPresent(policy -> policy.definition().forEachEntry(keys::set));
    // Safe dead-lettering needs reject-publish, which would change what a full queue does.
    String overflow =
        definitions
            .setting(queue, "overflow")
            .asText(isBounded(definitions, queue) ? "drop-head" : "reject-publish");
    AdoptedPolicy.keys(queue.isQuorum() && overflow.equals("reject-publish")).forEach(keys::put);
    return new Policy(
        AdoptedNames.policy(queue.name()),
        AdoptedPolicy.pattern(queue.name()),
        "queues",
        users.map(policy -> policy.priority() + 1).orElse(AdoptedPolicy.YIELDING_PRIORITY),
        keys);
  }

  static Optional<Policy> find(Definitions definitions, Queue queue) {
    return definitions.policies().stream().filter(policy -> isFor(queue, policy)).findAny();
  }

  static boolean isFor(Queue queue, Policy policy) {
    return policy.name().equals(AdoptedNames.policy(queue.name()))
        && policy.pattern().equals(AdoptedPolicy.pattern(queue.name()));
  }

  static boolean isBounded(Definitions definitions, Queue queue) {
    return definitions.has(queue, "max-length") || definitions.has(queue, "max-length-bytes");
  }
}
