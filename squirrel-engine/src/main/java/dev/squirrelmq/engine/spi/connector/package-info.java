/** The ways out of the engine, and in from a broker: what a transport implements. */
@NullMarked
package dev.squirrelmq.engine.spi.connector;

import org.jspecify.annotations.NullMarked;
