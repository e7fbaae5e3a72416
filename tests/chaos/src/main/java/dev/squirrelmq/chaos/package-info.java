/** The fault run: real processes, a mixed workload, faults, and a check of the history. */
@NullMarked
package dev.squirrelmq.chaos;

import org.jspecify.annotations.NullMarked;
