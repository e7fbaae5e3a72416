package dev.squirrelmq.server;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.spi.connector.ConnectorProvider;
import dev.squirrelmq.push.NoProxyList;
import dev.squirrelmq.push.PushProxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's settings, all checked before anything is opened or written. */
public final class Settings {
  private static final String NO_BROKER = "embedded";

  private final List<GivenSetting> given;
  private final List<GivenSetting> ignored;
  private final String host;
  private final int port;
  private final DataFolder dataFolder;
  private final StoreLocation database;
  private final @Nullable String adminToken;
  private final @Nullable String metricsToken;
  private final List<ConnectorProvider> brokers;
  private final Duration retention;
  private final Duration auditRetention;
  private final int maxBodySize;
  private final @Nullable Path tlsCert;
  private final @Nullable Path tlsKey;
  private final @Nullable PushProxy pushProxy;
  private final @Nullable String otlpEndpoint;
  private final @Nullable SingleSignOn singleSignOn;
  private final String logFormat;
  private final String logLevel;

  /**
   * Checks settings. If a key is given twice, the first value counts. An empty value is ignored.
   *
   * @throws StartupException naming the first that is unknown or wrong
   */
  public Settings(List<GivenSetting> given) {
    this.given = List.copyOf(given);
    Map<String, ConnectorProvider> installed = Plugins.brokers(find(Setting.PLUGINS.key()));
    brokers = chosen(get(Setting.MQ), installed);
    ignored = unknown(given, keys(installed.values()));

    host = get(Setting.HOST).value();
    port = SettingValues.port(get(Setting.PORT));
    dataFolder = new DataFolder(SettingValues.path(get(Setting.DATA_DIR)));
    database =
        StoreLocation.of(
            find(Setting.DATABASE_URL.key()),
            optional(Setting.DATABASE_USERNAME, GivenSetting::value),
            optional(Setting.DATABASE_PASSWORD, GivenSetting::value),
            dataFolder);
    adminToken = optional(Setting.ADMIN_TOKEN, SettingValues::token);
    metricsToken = optional(Setting.METRICS_TOKEN, SettingValues::token);
    retention = SettingValues.duration(get(Setting.RETENTION));
    auditRetention = SettingValues.duration(get(Setting.AUDIT_RETENTION));
    maxBodySize = SettingValues.bodySize(get(Setting.MAX_BODY_SIZE));
    tlsCert = optional(Setting.TLS_CERT, SettingValues::readableFile);
    tlsKey = optional(Setting.TLS_KEY, SettingValues::readableFile);
    NoProxyList direct = optional(Setting.PUSH_NO_PROXY, SettingValues::noProxyList);
    pushProxy = optional(Setting.PUSH_PROXY, url -> SettingValues.proxy(url, direct));
    otlpEndpoint = optional(Setting.OTLP_ENDPOINT, SettingValues::httpUrl);
    singleSignOn = SingleSignOn.read(this);
    logFormat = SettingValues.oneOf(get(Setting.LOG_FORMAT), List.of("text", "json"));
    logLevel =
        SettingValues.oneOf(get(Setting.LOG_LEVEL), List.of("error", "warn", "info", "debug"));
    if ((tlsCert == null) != (tlsKey == null)) {
      throw new StartupException("squirrel.tls.cert and squirrel.tls.key go together: give both");
    }
  }

  /** Every key that a node takes, those of the brokers on the class path included. */
  public static List<String> keys() {
    return keys(Plugins.brokers(null).values());
  }

  private static List<String> keys(Collection<ConnectorProvider> brokers) {
    return Stream.concat(
            Stream.of(Setting.values()).map(Setting::key),
            brokers.stream()
                .flatMap(broker -> broker.settings().stream().sorted().map(s -> key(broker, s))))
        .toList();
  }

  /** The unknown settings that were ignored because they may belong to another program. */
  public List<GivenSetting> ignored() {
    return ignored;
  }

  public String host() {
    return host;
  }

  public DataFolder dataFolder() {
    return dataFolder;
  }

  public StoreLocation database() {
    return database;
  }

  /** Null unless it was given. */
  public @Nullable String adminToken() {
    return adminToken;
  }

  public boolean jsonLogs() {
    return logFormat.equals("json");
  }

  /** {@code error}, {@code warn}, {@code info} or {@code debug}. */
  public String logLevel() {
    return logLevel;
  }

  int port() {
    return port;
  }

  @Nullable String metricsToken() {
    return metricsToken;
  }

  List<ConnectorProvider> brokers() {
    return brokers;
  }

  Map<String, String> settingsOf(ConnectorProvider provider) {
    Map<String, String> values = new HashMap<>();
    for (String name : provider.settings()) {
      String key = key(provider, name);
      for (GivenSetting setting : given) {
        if (setting.is(key) && !setting.value().isEmpty()) {
          String named =
              name.endsWith(SettingNames.ANY)
                  ? name.replace("*", SettingNames.below(key, setting.key()).orElseThrow())
                  : name;
          values.putIfAbsent(named, setting.value());
        }
      }
    }
    return values;
  }

  Duration retention() {
    return retention;
  }

  Duration auditRetention() {
    return auditRetention;
  }

  int maxBodySize() {
    return maxBodySize;
  }

  @Nullable Path tlsCert() {
    return tlsCert;
  }

  @Nullable Path tlsKey() {
    return tlsKey;
  }

  @Nullable PushProxy pushProxy() {
    return pushProxy;
  }

  @Nullable SingleSignOn singleSignOn() {
    return singleSignOn;
  }

  @Nullable String otlpEndpoint() {
    return otlpEndpoint;
  }

  private static List<ConnectorProvider> chosen(
      GivenSetting mq, Map<String, ConnectorProvider> installed) {
    List<String> choices = new ArrayList<>(List.of(NO_BROKER));
    choices.addAll(installed.keySet());
    List<String> names = SettingValues.someOf(mq, choices);
    if (names.contains(NO_BROKER) && names.size() > 1) {
      throw mq.broken("must not name " + NO_BROKER + ", which means no broker, beside a broker");
    }
    return names.stream().map(installed::get).filter(Objects::nonNull).toList();
  }

  private static String key(ConnectorProvider broker, String setting) {
    return Setting.PREFIX + broker.name() + "." + setting;
  }

  private static List<GivenSetting> unknown(List<GivenSetting> given, List<String> known) {
    List<GivenSetting> unknown =
        given.stream().filter(setting -> known.stream().noneMatch(setting::is)).toList();
    for (GivenSetting setting : unknown) {
      Optional<String> meant = SettingNames.meant(setting.key(), known);
      if (meant.isPresent() || !setting.shared()) {
        throw new StartupException(
            setting.origin()
                + " is an unknown setting; "
                + meant
                    .map(key -> "did you mean " + key + "?")
                    .orElse("`squirrel serve --help` lists them all"));
      }
    }
    return unknown;
  }

  private @Nullable GivenSetting find(String key) {
    return given.stream()
        .filter(setting -> setting.is(key) && !setting.value().isEmpty())
        .findFirst()
        .orElse(null);
  }

  GivenSetting get(Setting setting) {
    GivenSetting found = find(setting.key());
    return found != null
        ? found
        : new GivenSetting(
            setting.key(), requireNonNull(setting.byDefault()), setting.key(), false);
  }

  <T> @Nullable T optional(Setting setting, Function<GivenSetting, T> read) {
    GivenSetting found = find(setting.key());
    return found == null ? null : read.apply(found);
  }
}
