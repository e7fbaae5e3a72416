/** Setting up apps, keys, subscriptions and sources, and acting on a subscription's deliveries. */
@NullMarked
package dev.squirrelmq.engine.admin;

import org.jspecify.annotations.NullMarked;
