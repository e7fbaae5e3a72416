package dev.squirrelmq.client.outbox;

import dev.squirrelmq.json.Json;
import org.jspecify.annotations.Nullable;

/** A publish, cancel or reschedule that is about to be written to the outbox table. */
record OutboxEntry(OutboxAction action, String message, @Nullable String orderKey, Object request) {
  byte[] json() {
    return Json.write(request);
  }
}
