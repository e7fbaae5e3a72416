/** Removes what is no longer needed, in small steps. */
@NullMarked
package dev.squirrelmq.engine.retention;

import org.jspecify.annotations.NullMarked;
