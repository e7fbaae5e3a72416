/** The store in a PostgreSQL database, for any number of nodes. */
@NullMarked
package dev.squirrelmq.store.postgresql;

import org.jspecify.annotations.NullMarked;
