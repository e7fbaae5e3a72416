package dev.squirrelmq;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tap that turns what is sent to an existing exchange into messages. */
public record Source(String name, Source.Settings settings, String version)
    implements Resource<Source.Settings> {
  /**
   * What to tap.
   *
   * @param keys the binding keys
   * @param topic stands in for a routing key that is empty or is no valid topic
   */
  public record Settings(String exchange, List<String> keys, @Nullable String topic) {
    public Settings {
      Rules.label("exchange", Rules.required("exchange", exchange));
      keys =
          Rules.list(
              "keys",
              Rules.required("keys", keys),
              Limits.PATTERNS,
              (field, key) -> Rules.label(field, key.isEmpty() ? null : key));
      if (keys.isEmpty()) {
        throw new SquirrelException.Invalid(
            "keys must hold a binding key; use \"\" on a fanout exchange");
      }
      if (topic != null) {
        Rules.topic("topic", topic);
      }
    }

    /** The name of its kind. */
    public String type() {
      return "amqp";
    }
  }
}
