/** Health and meters for Spring Boot's actuator. */
@NullMarked
package dev.squirrelmq.spring.actuator;

import org.jspecify.annotations.NullMarked;
