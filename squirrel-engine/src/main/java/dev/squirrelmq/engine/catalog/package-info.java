/** Each node's copy of what is set up: apps, keys, subscriptions and sources. */
@NullMarked
package dev.squirrelmq.engine.catalog;

import org.jspecify.annotations.NullMarked;
