package dev.squirrelmq.push;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.BaseUrl;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import java.net.IDN;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a push goes.
 *
 * @param host a name in ASCII, or an address in its usual spelling and without brackets
 * @param literal the address, if the URL gives one instead of a name
 * @param path with the query, as it goes into the request line
 */
record PushUrl(
    boolean secure,
    String host,
    @Nullable InetAddress literal,
    int port,
    String path,
    boolean hasCredentials) {

  // URI.getHost gives up on names that resolvers know well, such as credit_service.
  private static final Pattern AUTHORITY =
      Pattern.compile("(?<user>.*@)?(?<host>\\[[^]]+]|[^:]+)(?::(?<port>\\d{0,5}))?");
  private static final Pattern HOST_NAME = Pattern.compile("(?:[a-z0-9_-]++\\.?)++");
  private static final int LONGEST_HOST_NAME = 254;

  /** Reads a URL, or refuses it. No refusal quotes the path or query, which may hold a secret. */
  static PushUrl parse(String field, String text) {
    URI uri = uri(field, text);
    boolean secure = isSecure(field, uri);
    Matcher authority = AUTHORITY.matcher(requireNonNullElse(uri.getRawAuthority(), ""));
    if (!authority.matches()) {
      throw Rules.refused(
          field, "url", "must name a host and at most a port, as in https://example.com:8443/hook");
    }
    String host = ascii(field, authority.group("host"));
    InetAddress literal = AddressLiteral.parse(field, host);
    if (literal == null
        && (host.length() > LONGEST_HOST_NAME || !HOST_NAME.matcher(host).matches())) {
      throw badHost(field, host);
    }
    if (secure) {
      BaseUrl.checkTlsHost(field, host);
    }
    return new PushUrl(
        secure,
        literal == null ? host : AddressLiteral.format(literal),
        literal,
        port(field, authority.group("port"), secure),
        path(uri),
        authority.group("user") != null);
  }

  /** The value of the {@code Host} header. */
  String authority() {
    String name = host.contains(":") ? "[" + host + "]" : host;
    return port == defaultPort(secure) ? name : name + ":" + port;
  }

  static SquirrelException badHost(String field, String host) {
    return Rules.broken(field + "'s host", host, "url", "is neither a host name nor an IP address");
  }

  private static URI uri(String field, String text) {
    try {
      return new URI(text);
    } catch (URISyntaxException e) {
      throw Rules.refused(
          field, "url", "is not a URL: " + e.getReason() + " at index " + e.getIndex());
    }
  }

  private static boolean isSecure(String field, URI uri) {
    String scheme = requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
    return switch (scheme) {
      case "http" -> false;
      case "https" -> true;
      case "lb" ->
          throw Rules.refused(
              field,
              "url",
              "must start with http:// or https://; lb:// works only in target.url, in merged"
                  + " mode, with Spring Cloud LoadBalancer on the class path");
      default -> throw Rules.broken(field + "'s scheme", scheme, "url", "must be http or https");
    };
  }

  private static String ascii(String field, String host) {
    try {
      return IDN.toASCII(host).toLowerCase(Locale.ROOT);
    } catch (IllegalArgumentException e) {
      throw badHost(field, host);
    }
  }

  private static int port(String field, @Nullable String digits, boolean secure) {
    int port = digits == null || digits.isEmpty() ? defaultPort(secure) : Integer.parseInt(digits);
    Rules.range(field + "'s port", port, 1, 65_535);
    return port;
  }

  private static int defaultPort(boolean secure) {
    return secure ? 443 : 80;
  }

  private static String path(URI uri) {
    URI encoded = URI.create(uri.toASCIIString());
    String path = encoded.getRawPath().isEmpty() ? "/" : encoded.getRawPath();
    return encoded.getRawQuery() == null ? path : path + "?" + encoded.getRawQuery();
  }
}
