/** What the expression language of filters, transforms and sources implements. */
@NullMarked
package dev.squirrelmq.engine.spi.expression;

import org.jspecify.annotations.NullMarked;
