package dev.squirrelmq.spring.merged;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.connector.Target;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds {@code lb://SERVICE/path} to the URLs that a push may go to. */
record ServicePusher(Connector next, ServiceNames names) implements Connector {
  private static final Pattern URL =
      Pattern.compile("lb://(?<service>[\\w.-]+)(?<path>[/?].*)?", Pattern.CASE_INSENSITIVE);

  @Override
  public Set<String> targetTypes() {
    return next.targetTypes();
  }

  @Override
  public boolean isBroker() {
    return next.isBroker();
  }

  @Override
  public void check(String app, TargetSettings target) {
    next.check(app, target);
  }

  @Override
  public void close() {
    next.close();
  }

  @Override
  public void validate(TargetSettings settings, boolean privateAddresses) {
    TargetSettings.Http target = (TargetSettings.Http) settings;
    if (!target.url().regionMatches(true, 0, "lb:", 0, 3)) {
      next.validate(target, privateAddresses);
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
    next.validate(target.withUrl("https://service" + path(url)), true);
  }

  @Override
  public Target open(Endpoint endpoint) {
    Matcher url = URL.matcher(endpoint.target(TargetSettings.Http.class).url());
    return url.matches()
        ? new ServiceTarget(next, endpoint, names, url.group("service"), path(url))
        : next.open(endpoint);
  }

  private static String path(Matcher url) {
    return requireNonNullElse(url.group("path"), "");
  }
}
