/** Who a caller is, and what it may do. Every such decision is made here. */
@NullMarked
package dev.squirrelmq.engine.access;

import org.jspecify.annotations.NullMarked;
