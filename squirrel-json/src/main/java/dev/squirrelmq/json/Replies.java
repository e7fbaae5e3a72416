package dev.squirrelmq.json;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Violation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reply bodies that have no record of their own in the API. */
public final class Replies {
  private Replies() {}

  public record Count(long count) {}

  public record Stale(List<String> stale) {}

  public record Comparison(List<String> changedSecrets) {}

  public record Deliveries(List<Delivery> deliveries) {}

  public record Routes(List<String> subscriptions) {}

  public record AmqpCredentials(String uri) {
    @Override
    public String toString() {
      return "AmqpCredentials";
    }
  }

  /** A refusal, as RFC 9457 has it. */
  public record Problem(
      String title, int status, String code, String detail, @Nullable Violation violation) {}
}
