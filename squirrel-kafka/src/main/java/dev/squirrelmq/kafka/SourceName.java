package dev.squirrelmq.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A source, among those of all apps. */
record SourceName(String app, String name) {
  /** The nodes of one store share a group, and other installations have groups of their own. */
  String group(String installation) {
    return "squirrel."
        + InboundRecords.sha256(installation.getBytes(UTF_8)).substring(0, 8)
        + ":"
        + app
        + ":"
        + name;
  }

  @Override
  public String toString() {
    return app + "/" + name;
  }
}
