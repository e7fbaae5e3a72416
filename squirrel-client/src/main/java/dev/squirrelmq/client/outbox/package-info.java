/** Publishing that happens if and only if a transaction on the application's database commits. */
@NullMarked
package dev.squirrelmq.client.outbox;

import org.jspecify.annotations.NullMarked;
