/** Hands deliveries to consumers that ask for them. Leases belong to no node. */
@NullMarked
package dev.squirrelmq.engine.pull;

import org.jspecify.annotations.NullMarked;
