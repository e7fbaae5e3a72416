package dev.squirrelmq.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a {@code @SpringBootTest} a node of its own, in place of whatever the application's
 * settings name. The test can inject a {@link SquirrelProbe}, the {@link TestNode} and its {@link
 * TestClock}. The node lives as long as the application context.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface AutoConfigureSquirrel {}
