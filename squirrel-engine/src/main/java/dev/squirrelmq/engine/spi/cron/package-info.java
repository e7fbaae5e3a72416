/** What the engine needs of a cron library. */
@NullMarked
package dev.squirrelmq.engine.spi.cron;

import org.jspecify.annotations.NullMarked;
