package dev.squirrelmq.spring.transaction;

import dev.squirrelmq.Squirrel;

/** What takes the publishes that the outbox does not write, and those that it relays. */
public record Sender(Squirrel squirrel) {}
