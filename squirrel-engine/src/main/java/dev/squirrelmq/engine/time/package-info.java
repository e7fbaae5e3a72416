/** Ids, timers and threads. */
@NullMarked
package dev.squirrelmq.engine.time;

import org.jspecify.annotations.NullMarked;
