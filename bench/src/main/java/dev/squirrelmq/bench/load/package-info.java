/** Load generators and receivers, cheap enough to share two cores with what they measure. */
@NullMarked
package dev.squirrelmq.bench.load;

import org.jspecify.annotations.NullMarked;
