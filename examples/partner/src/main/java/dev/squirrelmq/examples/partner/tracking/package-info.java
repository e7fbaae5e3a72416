/** The module that the carrier's topic is bound to. */
@NullMarked
package dev.squirrelmq.examples.partner.tracking;

import org.jspecify.annotations.NullMarked;
