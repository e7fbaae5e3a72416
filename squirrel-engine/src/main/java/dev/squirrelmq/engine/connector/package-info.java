/** A node's connectors, found by the type of a target or source. */
@NullMarked
package dev.squirrelmq.engine.connector;

import org.jspecify.annotations.NullMarked;
