package dev.squirrelmq.engine.spi.connector;

import dev.squirrelmq.Delivery;
import org.jspecify.annotations.Nullable;

/**
 * A delivery on its way to a target.
 *
 * @param original how the message came in, if it came from a broker. A target that knows the format
 *     sends the message as it came. Any other target finds all that it needs in the delivery
 */
public record Outbound(Delivery delivery, @Nullable Original original) {}
