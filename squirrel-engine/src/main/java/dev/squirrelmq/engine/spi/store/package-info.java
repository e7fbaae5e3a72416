/** What the engine needs from a database. Times are milliseconds on the store's clock. */
@NullMarked
package dev.squirrelmq.engine.spi.store;

import org.jspecify.annotations.NullMarked;
