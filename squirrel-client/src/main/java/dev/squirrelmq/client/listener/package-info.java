/** The loop that pulls a subscription's messages and hands them to application code. */
@NullMarked
package dev.squirrelmq.client.listener;

import org.jspecify.annotations.NullMarked;
