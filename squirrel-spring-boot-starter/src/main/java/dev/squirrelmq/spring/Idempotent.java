package dev.squirrelmq.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a {@code @RabbitListener} method, or a controller method that receives pushes, once per
 * message. The method runs under the inbox, as a {@link SquirrelListener} does: a failure leaves no
 * mark, and a repeat is answered as a success without calling it.
 *
 * <p>The method must finish its work before it returns. A controller takes signed pushes only, so
 * its path must be in {@code squirrel.push.paths}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface Idempotent {
  /**
   * The JSON that answers a repeated push, for a target with {@code successWhen}. By default the
   * answer is an empty 200.
   */
  String repeatReply() default "";

  /**
   * The pointer of the target's {@code successWhen}, such as {@code /code}; required with {@link
   * #repeatReply}. A result whose value there differs from that reply's is a failure: it leaves no
   * mark, and is sent with status 500.
   */
  String successPointer() default "";
}
