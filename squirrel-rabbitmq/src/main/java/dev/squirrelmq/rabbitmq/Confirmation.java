package dev.squirrelmq.rabbitmq;

/** What became of a publish. */
sealed interface Confirmation {
  /** The broker has it. */
  record Confirmed() implements Confirmation {}

  /** It reached no queue. */
  record Returned() implements Confirmation {}

  record NoExchange(String reason) implements Confirmation {}

  /** It does not fit into the broker's frames, and was not sent. */
  record HeadersTooLarge(String reason) implements Confirmation {}

  /** The broker would not take it. */
  record Refused(String reason) implements Confirmation {}

  /** The broker is away or blocked, and may or may not have it. */
  record Unknown(String reason) implements Confirmation {}
}
