package dev.squirrelmq.client.outbox;

import java.util.Locale;

/** The operation that an outbox row stands for. */
enum OutboxAction {
  PUBLISH,
  CANCEL,
  RESCHEDULE;

  String stored() {
    return name().toLowerCase(Locale.ROOT);
  }

  static OutboxAction ofStored(String text) {
    return valueOf(text.toUpperCase(Locale.ROOT));
  }
}
