package dev.squirrelmq.examples.redis;

/** The keys of an app's streams. An app's name holds no colon, so no two apps share a key. */
record Streams(String prefix) {
  /** Where producers add messages. */
  String in(String app) {
    return key(app, "in");
  }

  /** Where consumers add the receipts of what they give up on. */
  String returns(String app) {
    return key(app, "returns");
  }

  String invalid(String app) {
    return key(app, "invalid");
  }

  String queue(String app, String queue) {
    return key(app, "queue:" + queue);
  }

  private String key(String app, String name) {
    return prefix + ":" + app + ":" + name;
  }
}
