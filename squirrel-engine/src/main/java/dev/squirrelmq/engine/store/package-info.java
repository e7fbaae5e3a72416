/** What the engine needs from a database. Times are milliseconds on the store's clock. */
@NullMarked
package dev.squirrelmq.engine.store;

import org.jspecify.annotations.NullMarked;
