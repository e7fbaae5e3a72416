package dev.squirrelmq;

import static java.util.Objects.requireNonNullElse;

import java.net.ConnectException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The URL of an HTTP server that Squirrel calls. Unlike {@link URI}, it takes a host name with an
 * underscore, as Docker Compose makes them.
 *
 * @param userInfo still percent-encoded
 * @param host an IPv6 address is in brackets
 * @param path empty, or without a slash at its end
 */
public record BaseUrl(
    boolean secure, @Nullable String userInfo, String host, int port, String path) {
  private static final Pattern AUTHORITY =
      Pattern.compile("(?:(?<user>[^@]*)@)?(?<host>\\[[^]]+]|[\\w.-]+)(?::(?<port>\\d{1,5})?)?");
  private static final int LAST_PORT = 65_535;

  /** Reads a URL, or refuses it in the name of {@code field}, without quoting its password. */
  public static BaseUrl parse(String field, String text) {
    URI uri;
    try {
      uri = new URI(text.strip().replaceAll("/+$", ""));
    } catch (URISyntaxException e) {
      throw malformed(field);
    }
    String scheme = requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
    Matcher authority = AUTHORITY.matcher(requireNonNullElse(uri.getRawAuthority(), ""));
    if (!scheme.matches("https?")
        || !authority.matches()
        || (uri.getHost() == null && !authority.group("host").contains("_"))
        || uri.getRawQuery() != null
        || uri.getRawFragment() != null) {
      throw malformed(field);
    }
    boolean secure = scheme.equals("https");
    String host = authority.group("host");
    String digits = authority.group("port");
    int port = digits == null ? defaultPort(secure) : Integer.parseInt(digits);
    Rules.range(field + "'s port", port, 1, LAST_PORT);
    if (secure) {
      checkTlsHost(field, host);
    }
    return new BaseUrl(secure, authority.group("user"), host, port, uri.getRawPath());
  }

  /** Refuses a host for which every TLS handshake would fail. */
  public static void checkTlsHost(String field, String host) {
    if (hasUnderscore(host)) {
      throw Rules.broken(
          field + "'s host",
          host,
          "has an underscore, and Java verifies no TLS certificate for such a name: give the"
              + " server a name without one");
    }
  }

  /** Whether the JDK's HTTP client refuses the host's name, and so has to be given its address. */
  public boolean needsLookup() {
    return hasUnderscore(host);
  }

  /**
   * The URI of a resource, for the JDK's HTTP client. Make one for each request: it may hold the
   * host's present address, which changes when a container is replaced.
   *
   * @param resource a path that starts with a slash, and perhaps a query
   * @throws ConnectException if the host is unknown, as that client reports it for other names
   */
  public URI resolve(String resource) throws ConnectException {
    return URI.create(at(needsLookup() ? address() : host) + resource);
  }

  /** Without the user and the password. */
  @Override
  public String toString() {
    return at(host);
  }

  private String at(String server) {
    String authority = port == defaultPort(secure) ? server : server + ":" + port;
    return (secure ? "https://" : "http://") + authority + path;
  }

  private String address() throws ConnectException {
    try {
      InetAddress address = InetAddress.getByName(host);
      String text = address.getHostAddress();
      return address instanceof Inet6Address ? "[" + text + "]" : text;
    } catch (UnknownHostException e) {
      ConnectException unreachable = new ConnectException("unknown host " + host);
      unreachable.initCause(e);
      throw unreachable;
    }
  }

  /** An IPv6 address may name a network interface, which is no part of a host name. */
  private static boolean hasUnderscore(String host) {
    return host.contains("_") && !host.startsWith("[");
  }

  private static int defaultPort(boolean secure) {
    return secure ? 443 : 80;
  }

  private static SquirrelException malformed(String field) {
    return new SquirrelException.Invalid(
        field + " must be http://HOST:PORT or https://HOST:PORT, with at most a path after it");
  }
}
