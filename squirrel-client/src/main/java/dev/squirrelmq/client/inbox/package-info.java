/** Marks of handled messages, so that a repeated delivery is skipped. */
@NullMarked
package dev.squirrelmq.client.inbox;

import org.jspecify.annotations.NullMarked;
