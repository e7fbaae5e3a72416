/** Ties publishes and the marks of handled messages to Spring's transactions. */
@NullMarked
package dev.squirrelmq.spring.transaction;

import org.jspecify.annotations.NullMarked;
