/** The benchmarks: trials give figures, and scenarios hold figures against targets. */
@NullMarked
package dev.squirrelmq.bench;

import org.jspecify.annotations.NullMarked;
