package dev.squirrelmq.spring.setup;

import dev.squirrelmq.Squirrel;

/** The connection to a node, in this process or elsewhere, without outbox or context. */
public interface NodeConnection {
  String DISABLED = "disabled";

  Squirrel squirrel();

  /** The same view, for calls that must fail at once rather than wait out an outage. */
  Squirrel withoutRetries();

  /** {@code standalone}, {@code merged} or {@link #DISABLED}. */
  String mode();
}
