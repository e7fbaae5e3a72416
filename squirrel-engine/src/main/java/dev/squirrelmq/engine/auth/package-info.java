/** Who a caller is, and what it may do. Every such decision is made here. */
@NullMarked
package dev.squirrelmq.engine.auth;

import org.jspecify.annotations.NullMarked;
