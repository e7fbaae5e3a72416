/** Setting up apps, keys, subscriptions and sources; bulk actions, traces and lists. */
@NullMarked
package dev.squirrelmq.engine.admin;

import org.jspecify.annotations.NullMarked;
