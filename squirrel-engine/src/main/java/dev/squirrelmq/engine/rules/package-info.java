/**
 * The life of a delivery: every change of its state, with its order key and its dead-letter copy.
 */
@NullMarked
package dev.squirrelmq.engine.rules;

import org.jspecify.annotations.NullMarked;
