/** Group commit: one writer runs whatever is queued in one transaction, and only then answers. */
@NullMarked
package dev.squirrelmq.engine.tx;

import org.jspecify.annotations.NullMarked;
