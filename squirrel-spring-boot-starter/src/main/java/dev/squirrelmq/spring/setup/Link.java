package dev.squirrelmq.spring.setup;

import dev.squirrelmq.Squirrel;

/** The way to a node, in this process or elsewhere, without outbox or context. */
public interface Link {
  Squirrel squirrel();

  /** The same view, for calls that must fail at once rather than wait out an outage. */
  Squirrel impatient();

  /** {@code standalone} or {@code merged}. */
  String mode();
}
