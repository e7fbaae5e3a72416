/** Messages that wait for their time. */
@NullMarked
package dev.squirrelmq.engine.schedule;

import org.jspecify.annotations.NullMarked;
