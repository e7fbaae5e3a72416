/** Verifies the requests to webhook sources, and turns them into messages. */
@NullMarked
package dev.squirrelmq.engine.webhook;

import org.jspecify.annotations.NullMarked;
