/** Applies the filters and transforms of keys and subscriptions, apart from the writer. */
@NullMarked
package dev.squirrelmq.engine.expression;

import org.jspecify.annotations.NullMarked;
