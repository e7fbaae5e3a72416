package dev.squirrelmq.chaos.workload;

import dev.squirrelmq.chaos.history.History.Sink;
import java.util.List;

/**
 * A topic in one app, and the subscriptions that match it.
 *
 * @param keepsOrder false where a broker takes over, and order is no longer Squirrel's
 */
record Route(String topic, List<Sink> sinks, boolean keepsOrder) {}
