/** A real node inside a test's process, with a clock that the test moves. */
@NullMarked
package dev.squirrelmq.test;

import org.jspecify.annotations.NullMarked;
