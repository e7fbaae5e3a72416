/** Finding messages, and telling what became of them. */
@NullMarked
package dev.squirrelmq.engine.trace;

import org.jspecify.annotations.NullMarked;
