/** Meters and spans. */
@NullMarked
package dev.squirrelmq.engine.observe;

import org.jspecify.annotations.NullMarked;
