/** The store in a SQLite file, for one node. */
@NullMarked
package dev.squirrelmq.store.sqlite;

import org.jspecify.annotations.NullMarked;
