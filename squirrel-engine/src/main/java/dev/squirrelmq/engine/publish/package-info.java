/** Checks a publish and queues it for the writer. */
@NullMarked
package dev.squirrelmq.engine.publish;

import org.jspecify.annotations.NullMarked;
