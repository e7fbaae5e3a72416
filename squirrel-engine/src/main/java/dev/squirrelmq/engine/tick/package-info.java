/** Publishes the ticks of schedule sources. */
@NullMarked
package dev.squirrelmq.engine.tick;

import org.jspecify.annotations.NullMarked;
