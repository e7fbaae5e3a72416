package dev.squirrelmq.server;

import org.jspecify.annotations.Nullable;

/** A node's own settings, with every default. Brokers add theirs under {@code squirrel.NAME.}. */
public enum Setting {
  HOST("host", "127.0.0.1", "address to listen on"),
  PORT("port", "7420", "port to listen on; 0 picks a free one"),
  DATA_DIR("data-dir", "./squirrel-data", "folder of the SQLite file and the admin token"),
  ADMIN_TOKEN("admin-token", null, "16 characters or more; else one is kept in the data folder"),
  METRICS_TOKEN("metrics-token", null, "a token that may read /metrics and nothing else"),
  DATABASE_URL(
      "database.url", null, "jdbc:postgresql://HOST/DATABASE or jdbc:mysql://...; else SQLite"),
  DATABASE_USERNAME("database.username", null, "database user"),
  DATABASE_PASSWORD("database.password", null, "database password"),
  MQ("mq", "embedded", "brokers, with commas: rabbitmq, kafka, a plug-in; embedded is none"),
  PLUGINS("plugins", null, "a broker plug-in's jar, or a folder of jars"),
  RETENTION("retention", "7d", "how long a finished message is kept"),
  AUDIT_RETENTION("audit-retention", "366d", "how long an entry of the audit trail is kept"),
  MAX_BODY_SIZE("max-body-size", "1MiB", "largest message, up to 15MiB"),
  TLS_CERT("tls.cert", null, "PEM certificate chain; turns HTTPS on"),
  TLS_KEY("tls.key", null, "PEM private key"),
  PUSH_PROXY("push.proxy", null, "http://[USER:PASSWORD@]HOST:PORT, for pushes and tokens"),
  PUSH_NO_PROXY("push.no-proxy", null, "names, suffixes and ranges that go direct, with commas"),
  OTLP_ENDPOINT("otlp.endpoint", null, "collector for spans, such as http://localhost:4318"),
  LOG_FORMAT("log.format", "text", "text or json"),
  LOG_LEVEL("log.level", "info", "error, warn, info or debug");

  public static final String PREFIX = "squirrel.";

  private final String key;
  private final @Nullable String byDefault;
  private final String meaning;

  Setting(String name, @Nullable String byDefault, String meaning) {
    this.key = PREFIX + name;
    this.byDefault = byDefault;
    this.meaning = meaning;
  }

  /** Its name in a file, such as {@code squirrel.data-dir}. */
  public String key() {
    return key;
  }

  public @Nullable String byDefault() {
    return byDefault;
  }

  public String meaning() {
    return meaning;
  }
}
