/**
 * Publishing, routing and every change of a delivery's state. The rules run inside a transaction,
 * and have no threads and no state of their own.
 */
@NullMarked
package dev.squirrelmq.engine.rules;

import org.jspecify.annotations.NullMarked;
