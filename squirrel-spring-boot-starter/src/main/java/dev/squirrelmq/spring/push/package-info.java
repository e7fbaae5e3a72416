/** Receives pushes in a servlet application. */
@NullMarked
package dev.squirrelmq.spring.push;

import org.jspecify.annotations.NullMarked;
