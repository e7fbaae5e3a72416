package dev.squirrelmq.engine.webhook;

import dev.squirrelmq.Source;
import dev.squirrelmq.engine.auth.Caller;

/** A webhook source, with the settings that it had when a request began. */
record WebhookSource(Key key, String app, Source.Webhook settings) {
  Caller caller() {
    return Caller.source(app, settings.type(), key.name());
  }

  /** Identifies a source across changes of its settings. */
  record Key(long appId, String name) {}
}
