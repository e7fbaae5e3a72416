/** Accepting messages: permissions, idempotency and limits. */
@NullMarked
package dev.squirrelmq.engine.publish;

import org.jspecify.annotations.NullMarked;
