/** The processes under test, and the faults that befall them. */
@NullMarked
package dev.squirrelmq.chaos.system;

import org.jspecify.annotations.NullMarked;
