package dev.squirrelmq.engine.tx;

import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.WholeMessage;

/** A ready delivery together with its message, so that it can be sent without a read. */
public record Offer(Pending delivery, WholeMessage message) {}
