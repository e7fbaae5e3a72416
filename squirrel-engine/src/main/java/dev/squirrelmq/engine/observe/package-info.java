/** Metrics, spans and the audit log. */
@NullMarked
package dev.squirrelmq.engine.observe;

import org.jspecify.annotations.NullMarked;
