/** What {@code squirrel adopt} plans and does to put Squirrel in front of existing queues. */
@NullMarked
package dev.squirrelmq.cli.adopt;

import org.jspecify.annotations.NullMarked;
