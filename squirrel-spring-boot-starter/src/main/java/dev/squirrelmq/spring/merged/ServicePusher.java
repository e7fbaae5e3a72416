package dev.squirrelmq.spring.merged;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Pusher;
import dev.squirrelmq.engine.spi.connector.Target;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds {@code lb://SERVICE/path} to the URLs that a push may go to. */
record ServicePusher(Pusher next, ServiceNames names) implements Pusher {
  private static final Pattern URL =
      Pattern.compile("lb://(?<service>[\\w.-]+)(?<path>[/?].*)?", Pattern.CASE_INSENSITIVE);

  @Override
  public void check(TargetSettings.Http target, boolean privateAddresses) {
    if (!target.url().regionMatches(true, 0, "lb:", 0, 3)) {
      next.check(target, privateAddresses);
      return;
    }
    Matcher url = URL.matcher(target.url());
    if (!url.matches()) {
      throw new SquirrelException.Invalid(
          "target.url must be lb://SERVICE/path, with a service name and no port");
    }
    if (!privateAddresses) {
      throw new SquirrelException.Forbidden(
          "address-not-allowed",
          "an lb:// URL names an internal service: it needs the admin, or a key with privateTargets");
    }
    next.check(target.withUrl("https://service" + path(url)), true);
  }

  @Override
  public Target open(Endpoint endpoint) {
    Matcher url = URL.matcher(endpoint.target().url());
    return url.matches()
        ? new ServiceTarget(next, endpoint, names, url.group("service"), path(url))
        : next.open(endpoint);
  }

  private static String path(Matcher url) {
    return requireNonNullElse(url.group("path"), "");
  }
}
