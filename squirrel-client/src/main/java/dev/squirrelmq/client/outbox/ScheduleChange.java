package dev.squirrelmq.client.outbox;

import dev.squirrelmq.MessageRef;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The stored request of a cancel or a reschedule. A publish stores its envelope instead. */
record ScheduleChange(MessageRef message, @Nullable Instant deliverAt) {}
