/** Each node's copy of the apps, keys, subscriptions and sources, and topic matching. */
@NullMarked
package dev.squirrelmq.engine.catalog;

import org.jspecify.annotations.NullMarked;
