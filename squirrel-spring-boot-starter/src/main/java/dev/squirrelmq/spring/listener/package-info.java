/** Subscribes and calls the methods that carry {@link dev.squirrelmq.spring.SquirrelListener}. */
@NullMarked
package dev.squirrelmq.spring.listener;

import org.jspecify.annotations.NullMarked;
