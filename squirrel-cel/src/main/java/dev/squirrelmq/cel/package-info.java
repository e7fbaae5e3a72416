/** Expressions in <a href="https://cel.dev">CEL</a>. */
@NullMarked
package dev.squirrelmq.cel;

import org.jspecify.annotations.NullMarked;
