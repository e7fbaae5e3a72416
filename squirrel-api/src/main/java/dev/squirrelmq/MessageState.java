package dev.squirrelmq;

/** Where a message stands. Its deliveries have states of their own. */
public enum MessageState {
  ROUTED,
  SCHEDULED,
  /** Nothing matched. It is kept, and can be replayed. */
  UNROUTED,
  CANCELLED
}
