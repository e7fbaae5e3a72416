package dev.squirrelmq.rabbitmq;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * The policy that returns what the consumers of a user's queue reject. The node and {@code squirrel
 * adopt} set the same one, so that command can take the node's over or remove it.
 */
public final class AdoptedPolicy {
  /** Below the default of 0, so that a policy which the user adds later wins. */
  public static final int YIELDING_PRIORITY = -1;

  private AdoptedPolicy() {}

  public static String pattern(String queue) {
    return "^" + AdoptedNames.literal(queue) + "$";
  }

  /** Only a quorum queue that may refuse publishes when it is full can return at least once. */
  public static Map<String, String> keys(boolean atLeastOnce) {
    Map<String, String> keys = new HashMap<>();
    (atLeastOnce ? QueueArguments.TARGET : QueueArguments.CLASSIC_TARGET)
        .forEach((argument, value) -> keys.put(argument.substring("x-".length()), (String) value));
    keys.remove("queue-type");
    return keys;
  }

  /** Whether another policy's pattern may apply, as one does that only the broker can read. */
  public static boolean mayMatch(String pattern, String queue) {
    try {
      return Pattern.compile(pattern).matcher(queue).find();
    } catch (PatternSyntaxException e) {
      return true;
    }
  }
}
