package dev.squirrelmq;

/** Why a delivery is dead. */
public enum DeadReason {
  EXHAUSTED,
  REJECTED,
  EXPIRED,
  OVERFLOW
}
