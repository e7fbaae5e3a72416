package dev.squirrelmq.store.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.NonRegisteringDriver;
import org.mariadb.jdbc.export.SslMode;

/**
 * Encrypts if the server offers TLS, as the drivers of MySQL and PostgreSQL do by default.
 * MariaDB's driver has no such mode: its {@code allow} refuses a server's own certificate.
 */
final class PreferredTls {
  private static final Pattern PREFERRED = Pattern.compile("(?i)(?<=[?&]sslMode=)preferred\\b");
  private static final Pattern ANY_CHOICE = Pattern.compile("(?i)[?&(](sslMode|useSsl)=");
  private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d+){3}|::1");
  private static final String NOT_OFFERED = "ssl not enabled in the server";

  private final String url;

  /** Asked only once, because the server blocks a client after many unfinished handshakes. */
  private final Set<HostAddress> withoutTls = ConcurrentHashMap.newKeySet();

  PreferredTls(String url) {
    this.url = url;
  }

  /** The driver does not know the mode {@code PREFERRED}. */
  static String forDriver(String url) {
    return PREFERRED.matcher(url).replaceAll("disable");
  }

  /** By default, a connection that never leaves the machine is spared the cost. */
  boolean appliesTo(HostAddress host) {
    boolean remote = host.host != null && !LOOPBACK.matcher(host.host).matches();
    return PREFERRED.matcher(url).find() || (remote && !ANY_CHOICE.matcher(url).find());
  }

  Connection connect(Configuration options, HostAddress host) throws SQLException {
    if (options.sslMode() == SslMode.DISABLE && appliesTo(host) && !withoutTls.contains(host)) {
      try {
        return NonRegisteringDriver.connect(
            options.toBuilder().addresses(host).sslMode("trust").build());
      } catch (SQLException e) {
        if (!String.valueOf(e.getMessage()).contains(NOT_OFFERED)) {
          throw e;
        }
        withoutTls.add(host);
      }
    }
    return NonRegisteringDriver.connect(options.toBuilder().addresses(host).build());
  }
}
