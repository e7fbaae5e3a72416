/** Publishes those of Squirrel's own events that only the passing of time causes. */
@NullMarked
package dev.squirrelmq.engine.alert;

import org.jspecify.annotations.NullMarked;
