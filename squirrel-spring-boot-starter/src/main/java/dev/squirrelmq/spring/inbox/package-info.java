/** Commits the mark of a handled message together with its listener's writes. */
@NullMarked
package dev.squirrelmq.spring.inbox;

import org.jspecify.annotations.NullMarked;
