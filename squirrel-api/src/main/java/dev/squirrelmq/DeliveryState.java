package dev.squirrelmq;

/** Where one message owed to one subscription stands. */
public enum DeliveryState {
  PENDING,
  DELIVERED,
  DEAD,
  DISCARDED,
  /** A broker has confirmed it. */
  HANDED_OFF
}
