/**
 * What all databases share: the mapping of rows, transactions, and the SQL that is the same
 * everywhere. {@link dev.squirrelmq.store.sql.SqlDialect} supplies the rest.
 */
@NullMarked
package dev.squirrelmq.store.sql;

import org.jspecify.annotations.NullMarked;
