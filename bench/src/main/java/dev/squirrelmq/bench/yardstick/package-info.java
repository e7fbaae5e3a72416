/** What Squirrel is compared with. */
@NullMarked
package dev.squirrelmq.bench.yardstick;

import org.jspecify.annotations.NullMarked;
