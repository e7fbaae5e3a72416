package dev.squirrelmq.push;

import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import java.util.regex.Pattern;

/** The rules for the headers that a subscription adds to its pushes. */
final class TargetHeaders {
  private static final Pattern RESERVED =
      Pattern.compile(
          "host|content-(length|type)|transfer-encoding|(proxy-)?connection|keep-alive|te|trailer"
              + "|upgrade|expect|traceparent|webhook-(id|timestamp|signature)|squirrel-.*",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern SENDABLE = Pattern.compile("[\\t\\x20-\\x7e]*");

  private TargetHeaders() {}

  /** An error names only the header, because its value may be a secret. */
  static void check(TargetSettings.Http target) {
    boolean cloudEvents = target.format() == TargetSettings.Format.CLOUDEVENTS;
    target
        .headers()
        .forEach(
            (name, value) -> {
              if (RESERVED.matcher(name).matches()
                  || (cloudEvents && CloudEventHeaders.isAttribute(name))) {
                throw Rules.broken("target.headers name", name, "is reserved: Squirrel sets it");
              }
              if (target.auth() != null && name.equalsIgnoreCase("Authorization")) {
                throw Rules.broken("target.headers name", name, "is set by target.auth");
              }
              if (!SENDABLE.matcher(value).matches()) {
                throw new SquirrelException.Invalid(
                    "target.headers." + name + " must be printable ASCII on one line");
              }
            });
  }
}
