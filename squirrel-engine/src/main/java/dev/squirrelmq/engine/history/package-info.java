/** Reads figures over time from the snapshots that the writer takes, and removes old snapshots. */
@NullMarked
package dev.squirrelmq.engine.history;

import org.jspecify.annotations.NullMarked;
