/** Assembles the application's {@code Squirrel} bean from the starter's other packages. */
@NullMarked
package dev.squirrelmq.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;
