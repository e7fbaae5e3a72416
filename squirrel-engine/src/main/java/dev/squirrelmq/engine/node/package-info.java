/**
 * Equal nodes on one store: who owns which subscription, and how they hear of each other's work.
 */
@NullMarked
package dev.squirrelmq.engine.node;

import org.jspecify.annotations.NullMarked;
