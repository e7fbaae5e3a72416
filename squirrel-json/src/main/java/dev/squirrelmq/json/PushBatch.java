package dev.squirrelmq.json;

import dev.squirrelmq.Message;
import java.util.List;

/** The body of a push to a target that has {@code batch}. */
public record PushBatch(List<PushBatch.Item> deliveries) {
  /** How a batch's {@code webhook-id} begins. That header is signed, so a receiver can trust it. */
  public static final String ID_PREFIX = "batch_";

  public record Item(int attempt, Message message) {}
}
