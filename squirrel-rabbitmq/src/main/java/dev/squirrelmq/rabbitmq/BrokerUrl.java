package dev.squirrelmq.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.Address;
import com.rabbitmq.client.ConnectionFactory;
import dev.squirrelmq.BaseUrl;
import dev.squirrelmq.SquirrelException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code squirrel.rabbitmq.url}. Several hosts are joined by commas, either inside one URL or as
 * whole URLs that differ in nothing else.
 *
 * @param query the Java client's options, such as {@code heartbeat=30}; may be empty
 */
record BrokerUrl(
    boolean secure,
    String user,
    String password,
    List<Address> hosts,
    String virtualHost,
    String query) {

  private static final Pattern URL =
      Pattern.compile(
          "amqp(?<secure>s)?://(?:(?<user>[^:/]*)(?::(?<password>[^/]*))?@)?(?<hosts>[^/?@]+)"
              + "(?:/(?<virtualHost>[^/?@]*))?(?:\\?(?<query>.*))?",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern NEXT_URL =
      Pattern.compile("\\s*,\\s*(?=amqps?://)", Pattern.CASE_INSENSITIVE);
  private static final Pattern HOST =
      Pattern.compile("(?<name>\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::(?<port>\\d{1,5}))?");

  /** Reads the setting. A refusal never quotes it, since it holds a password. */
  static BrokerUrl parse(String text) {
    List<BrokerUrl> urls = NEXT_URL.splitAsStream(text.strip()).map(BrokerUrl::parseOne).toList();
    if (urls.stream().map(url -> url.withHosts(List.of())).distinct().count() != 1) {
      throw refusal("may list several URLs only if they differ in nothing but host and port");
    }
    return urls.get(0).withHosts(urls.stream().flatMap(url -> url.hosts().stream()).toList());
  }

  /**
   * The URI that another user connects with. It names one host, since most clients read no more.
   */
  String uriFor(String otherUser, String otherPassword, String otherVirtualHost) {
    return "%s://%s:%s@%s:%d/%s"
        .formatted(
            secure ? "amqps" : "amqp",
            encode(otherUser),
            encode(otherPassword),
            hosts.get(0).getHost(),
            hosts.get(0).getPort(),
            encode(otherVirtualHost));
  }

  @Override
  public String toString() {
    return hosts.stream().map(Address::toString).collect(Collectors.joining(","));
  }

  static String encode(String part) {
    return URLEncoder.encode(part, UTF_8).replace("+", "%20");
  }

  static IllegalArgumentException refusal(String rule) {
    return new IllegalArgumentException("squirrel.rabbitmq.url " + rule);
  }

  private BrokerUrl withHosts(List<Address> others) {
    return new BrokerUrl(secure, user, password, others, virtualHost, query);
  }

  private static BrokerUrl parseOne(String text) {
    Matcher url = URL.matcher(text);
    if (!url.matches()) {
      throw refusal("must look like amqp://USER:PASSWORD@HOST:PORT/VIRTUAL_HOST, or amqps://…");
    }
    boolean secure = url.group("secure") != null;
    return new BrokerUrl(
        secure,
        decode(url.group("user"), ConnectionFactory.DEFAULT_USER),
        decode(url.group("password"), ConnectionFactory.DEFAULT_PASS),
        Stream.of(url.group("hosts").split(",", -1)).map(host -> address(host, secure)).toList(),
        decode(url.group("virtualHost"), ConnectionFactory.DEFAULT_VHOST),
        requireNonNullElse(url.group("query"), ""));
  }

  private static Address address(String text, boolean secure) {
    Matcher host = HOST.matcher(text.strip());
    if (!host.matches()) {
      throw refusal("must name each host as HOST or HOST:PORT");
    }
    if (secure) {
      try {
        BaseUrl.checkTlsHost("squirrel.rabbitmq.url", host.group("name"));
      } catch (SquirrelException e) {
        throw new IllegalArgumentException(e.detail());
      }
    }
    String digits = host.group("port");
    int port = digits == null ? ConnectionFactory.USE_DEFAULT_PORT : Integer.parseInt(digits);
    if (port == 0 || port > 65_535) {
      throw refusal("must have ports from 1 to 65535");
    }
    return new Address(host.group("name"), ConnectionFactory.portOrDefault(port, secure));
  }

  private static String decode(@Nullable String part, String otherwise) {
    if (part == null || part.isEmpty()) {
      return otherwise;
    }
    try {
      return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw refusal("must write a percent sign as %25");
    }
  }
}
