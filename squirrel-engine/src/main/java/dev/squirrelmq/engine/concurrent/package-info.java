/** Threads, timers and recurring tasks. */
@NullMarked
package dev.squirrelmq.engine.concurrent;

import org.jspecify.annotations.NullMarked;
