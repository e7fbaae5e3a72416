/** The {@code squirrel} command. */
@NullMarked
package dev.squirrelmq.cli;

import org.jspecify.annotations.NullMarked;
