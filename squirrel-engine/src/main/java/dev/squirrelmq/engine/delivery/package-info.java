/**
 * Gets deliveries to their receivers. A {@code SubscriptionDispatcher} sends them to a target, as
 * its {@code DispatchMachine} decides. A {@code PullDispatcher} leases them to consumers.
 */
@NullMarked
package dev.squirrelmq.engine.delivery;

import org.jspecify.annotations.NullMarked;
