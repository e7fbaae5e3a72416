/**
 * The engine's store on SQLite and PostgreSQL. Open one with {@link dev.squirrelmq.store.Stores}.
 */
@NullMarked
package dev.squirrelmq.store;

import org.jspecify.annotations.NullMarked;
