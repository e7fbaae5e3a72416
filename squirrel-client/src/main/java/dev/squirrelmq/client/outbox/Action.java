package dev.squirrelmq.client.outbox;

import java.util.Locale;

/** What a row asks of Squirrel. */
enum Action {
  PUBLISH,
  CANCEL,
  RESCHEDULE;

  String stored() {
    return name().toLowerCase(Locale.ROOT);
  }

  static Action ofStored(String text) {
    return valueOf(text.toUpperCase(Locale.ROOT));
  }
}
