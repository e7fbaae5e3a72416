/** The publishers and consumers of a run. They know the nodes only through the public API. */
@NullMarked
package dev.squirrelmq.chaos.workload;

import org.jspecify.annotations.NullMarked;
