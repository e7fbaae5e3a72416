package dev.squirrelmq.examples.tickets;

/** An order starts unpaid, and leaves that state once. */
public enum OrderState {
  UNPAID,
  PAID,
  CLOSED
}
