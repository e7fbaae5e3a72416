/** The stories that {@code squirrel demo} plays, over the HTTP API of a real node. */
@NullMarked
package dev.squirrelmq.cli.demo;

import org.jspecify.annotations.NullMarked;
