/**
 * The application's database, as the outbox and the inbox use it, and their tables' definitions.
 */
@NullMarked
package dev.squirrelmq.client.jdbc;

import org.jspecify.annotations.NullMarked;
