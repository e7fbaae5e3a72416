/** Group commit: the queue, the writer, and the transaction in which jobs run. */
@NullMarked
package dev.squirrelmq.engine.tx;

import org.jspecify.annotations.NullMarked;
