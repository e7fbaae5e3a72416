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
  OIDC_ISSUER("oidc.issuer", null, "OpenID Connect provider; turns single sign-on on"),
  OIDC_CLIENT_ID("oidc.client-id", null, "client id at the provider"),
  OIDC_CLIENT_SECRET("oidc.client-secret", null, "client secret; none for a public client"),
  OIDC_CONSOLE_URL(
      "oidc.console-url", null, "console's URL in browsers, which is the redirect URI"),
  OIDC_SCOPE("oidc.scope", "openid profile email", "scopes to ask for"),
  OIDC_CLAIM("oidc.claim", "groups", "claim whose values give roles"),
  OIDC_NAME_CLAIM("oidc.name-claim", null, "claim that names the person; else the email"),
  OIDC_ADMINS("oidc.admins", null, "claim's values for admins, with commas"),
  OIDC_OWNERS("oidc.owners", null, "APP:VALUE pairs for owners, with commas"),
  OIDC_VIEWERS("oidc.viewers", null, "APP:VALUE pairs for viewers"),
  OIDC_VIEWERS_WITHOUT_BODIES(
      "oidc.viewers-without-bodies", null, "APP:VALUE pairs for viewers who see no body"),
  OIDC_SESSION_TIME("oidc.session-time", "8h", "how long a sign-in lasts"),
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
