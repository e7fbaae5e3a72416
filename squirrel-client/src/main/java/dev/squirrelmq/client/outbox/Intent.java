package dev.squirrelmq.client.outbox;

import dev.squirrelmq.json.Json;
import org.jspecify.annotations.Nullable;

/** A call on its way into the table. */
record Intent(Action action, String message, @Nullable String orderKey, Object request) {
  byte[] json() {
    return Json.write(request);
  }
}
