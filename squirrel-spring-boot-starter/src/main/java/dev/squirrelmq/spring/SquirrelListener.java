package dev.squirrelmq.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Calls a bean's method for each message of a subscription, which is created before the context is
 * ready. The method takes, in any order and each optional: the payload, of any type that the
 * application's mapper reads; the {@link dev.squirrelmq.Message}; the {@link
 * dev.squirrelmq.Delivery}; and an {@link dev.squirrelmq.client.listener.Acknowledgement}.
 *
 * <p>Returning acknowledges the message, unless the method takes the acknowledgement. Throwing is a
 * failed attempt, retried by policy. Every text attribute may hold {@code ${placeholders}} and
 * {@code #{expressions}}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface SquirrelListener {
  /**
   * The subscription's name. All instances of the application share its messages. It is required,
   * except with {@link #cron}: there it is {@code APPLICATION.Class.method} by default, with the
   * value of {@code spring.application.name}.
   */
  String subscription() default "";

  /**
   * Topic patterns. An entry may give several: with commas, as a YAML list, or by an expression. An
   * existing subscription gains those that are new, and loses none. They are required, except with
   * {@link #cron}: there it is the one topic of the ticks, {@code schedule.SUBSCRIPTION} by
   * default.
   */
  String[] topics() default {};

  /**
   * Also declares a schedule source with the subscription's name, so that one instance runs the
   * method at each tick. It has five fields, or six with seconds first.
   */
  String cron() default "";

  /** The time zone of {@link #cron}, such as {@code Asia/Shanghai}. It is required with it. */
  String zone() default "";

  /**
   * Which ticks run after an outage of Squirrel: {@code one} (the default), {@code all} or {@code
   * none}.
   */
  String missed() default "";

  /** How many calls run at once in this instance: a number, or a range such as {@code 1-10}. */
  String concurrency() default "1";

  /** How many messages are held beyond those running. By default it follows the method's speed. */
  String prefetch() default "";

  /** How long a message stays with an instance that has died. A live one extends it. */
  String lease() default "30s";

  /** Attempts before a message is dead; 20 by default. */
  String maxAttempts() default "";

  /** The wait after the first failed attempt; {@code 5s} by default. */
  String initialDelay() default "";

  /** What each further wait is multiplied by; 2 by default. */
  String multiplier() default "";

  /** The longest wait; {@code 20m} by default. */
  String maxDelay() default "";

  /**
   * Exceptions that, thrown or as a cause, make the message dead at once. {@link
   * dev.squirrelmq.client.listener.DoNotRetryException} and an unreadable payload always do.
   */
  Class<? extends Throwable>[] doNotRetry() default {};

  /** Whether each running instance gets every message, on a subscription that ends with it. */
  boolean broadcast() default false;

  /**
   * Whether the method runs under the application's inbox, if there is one. A method that takes the
   * acknowledgement never does, since its work may outlast the call.
   */
  boolean inbox() default true;
}
