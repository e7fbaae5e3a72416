/** The {@code squirrel} command. */
@NullMarked
package dev.squirrelmq.server.cli;

import org.jspecify.annotations.NullMarked;
