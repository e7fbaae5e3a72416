/** Writes the audit trail, and keeps it within its bounds. */
@NullMarked
package dev.squirrelmq.engine.audit;

import org.jspecify.annotations.NullMarked;
