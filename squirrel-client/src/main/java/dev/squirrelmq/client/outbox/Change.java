package dev.squirrelmq.client.outbox;

import dev.squirrelmq.MessageRef;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The stored request of a cancel or a reschedule. That of a publish is its envelope. */
record Change(MessageRef message, @Nullable Instant deliverAt) {}
