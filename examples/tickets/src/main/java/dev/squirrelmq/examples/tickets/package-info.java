/** Seats that return to the pool when their order is not paid in time. */
@NullMarked
package dev.squirrelmq.examples.tickets;

import org.jspecify.annotations.NullMarked;
