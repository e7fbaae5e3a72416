package dev.squirrelmq.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.SquirrelException;
import io.vertx.core.net.ProxyOptions;
import java.net.InetAddress;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The HTTP proxy that a node's pushes and token requests go through. */
public final class PushProxy {
  // The last @ ends the password, so only a percent sign in it has to be encoded.
  private static final Pattern URL =
      Pattern.compile(
          "http://(?:(?<user>[^:]*)(?::(?<password>.*))?@)?(?<server>[^@/?#]+:\\d+)/?",
          Pattern.CASE_INSENSITIVE);

  private final PushUrl url;
  private final @Nullable String username;
  private final String password;
  private final NoProxyList exceptions;

  private PushProxy(
      PushUrl url, @Nullable String username, String password, NoProxyList exceptions) {
    this.url = url;
    this.username = username;
    this.password = password;
    this.exceptions = exceptions;
  }

  /**
   * Reads {@code http://[user:password@]host:port}.
   *
   * @throws SquirrelException.Invalid naming the field, and never the password
   */
  public static PushProxy parse(String field, String text, NoProxyList exceptions) {
    Matcher parts = URL.matcher(text);
    if (!parts.matches()) {
      throw new SquirrelException.Invalid(field + " must be http://[user:password@]host:port");
    }
    String user = parts.group("user");
    return new PushProxy(
        PushUrl.parse(field, "http://" + parts.group("server")),
        user == null ? null : decode(field, user),
        decode(field, requireNonNullElse(parts.group("password"), "")),
        exceptions);
  }

  PushUrl url() {
    return url;
  }

  NoProxyList exceptions() {
    return exceptions;
  }

  /** For a {@code CONNECT} through the proxy, at one of its addresses. */
  ProxyOptions tunnelAt(InetAddress address) {
    return at(AddressLiteral.format(address));
  }

  /**
   * For a server that the node's own settings name. Empty if it goes direct. It may look the host
   * up.
   */
  public Optional<ProxyOptions> optionsFor(String host) {
    if (goesDirect(host.toLowerCase(Locale.ROOT))) {
      return Optional.empty();
    }
    InetAddress literal = url.literal();
    return Optional.of(literal == null ? at(url.host()) : tunnelAt(literal));
  }

  private boolean goesDirect(String host) {
    try {
      return exceptions.contains(host) || exceptions.contains(InetAddress.getByName(host));
    } catch (UnknownHostException onlyTheProxyKnowsIt) {
      return false;
    }
  }

  private ProxyOptions at(String host) {
    ProxyOptions options = new ProxyOptions().setHost(host).setPort(url.port());
    return username == null ? options : options.setUsername(username).setPassword(password);
  }

  /** Turns a request into the form in which a proxy forwards plain HTTP. */
  PushRequest forwarding(PushRequest request, PushUrl receiver) {
    if (username != null) {
      request.headers().set("Proxy-Authorization", Authenticator.basic(username, password));
    }
    return new PushRequest(
        "http://" + receiver.authority() + request.path(),
        request.headers(),
        request.body(),
        request.needsReplyBody());
  }

  private static String decode(String field, String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new SquirrelException.Invalid(
          field + " has a percent sign in its user or password; write it as %25");
    }
  }
}
