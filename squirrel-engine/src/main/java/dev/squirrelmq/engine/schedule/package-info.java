/** Brings messages and deliveries to the writer when their time has come. */
@NullMarked
package dev.squirrelmq.engine.schedule;

import org.jspecify.annotations.NullMarked;
