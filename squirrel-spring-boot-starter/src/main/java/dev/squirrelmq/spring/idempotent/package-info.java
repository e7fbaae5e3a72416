/** Puts methods that carry {@link dev.squirrelmq.spring.Idempotent} under the inbox. */
@NullMarked
package dev.squirrelmq.spring.idempotent;

import org.jspecify.annotations.NullMarked;
