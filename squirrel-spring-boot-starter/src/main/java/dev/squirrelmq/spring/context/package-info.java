/**
 * Carries the tenant, the MDC and the trace context from a publisher to whatever handles its
 * message.
 */
@NullMarked
package dev.squirrelmq.spring.context;

import org.jspecify.annotations.NullMarked;
