/**
 * Receives pushes in a servlet application.
 *
 * <p>The build compiles a second copy of this package against the servlet API of Spring Boot 2.7.
 * So code here calls no method of Spring's that has a servlet type in its signature, except through
 * {@link SpringWeb}.
 */
@NullMarked
package dev.squirrelmq.spring.push;

import org.jspecify.annotations.NullMarked;
