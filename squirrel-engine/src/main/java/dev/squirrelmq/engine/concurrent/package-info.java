/** Ids, timers and threads. */
@NullMarked
package dev.squirrelmq.engine.concurrent;

import org.jspecify.annotations.NullMarked;
