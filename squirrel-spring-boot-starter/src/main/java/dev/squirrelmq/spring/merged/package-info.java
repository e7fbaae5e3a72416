/** A node that runs inside the application. */
@NullMarked
package dev.squirrelmq.spring.merged;

import org.jspecify.annotations.NullMarked;
