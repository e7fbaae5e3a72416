/** The rules of Squirrel, assembled by {@link dev.squirrelmq.engine.Engine}. */
@NullMarked
package dev.squirrelmq.engine;

import org.jspecify.annotations.NullMarked;
