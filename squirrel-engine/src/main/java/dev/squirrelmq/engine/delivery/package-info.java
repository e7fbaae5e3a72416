/** Sends deliveries to push and broker targets, from the node that owns their subscription. */
@NullMarked
package dev.squirrelmq.engine.delivery;

import org.jspecify.annotations.NullMarked;
