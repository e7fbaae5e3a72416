package dev.squirrelmq.push;

import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetAuth;
import dev.squirrelmq.TargetSettings;

/** Refuses a target whose URLs or headers can never work, or are not allowed. */
final class TargetCheck {
  static final String URL = "target.url";
  static final String TOKEN_URL = "target.auth.tokenUrl";

  private TargetCheck() {}

  static void check(TargetSettings.Http target, boolean privateAddresses) {
    boolean secure = checkUrl(URL, target.url(), privateAddresses).secure();
    if (target.auth() instanceof TargetAuth.OAuth2 oauth2) {
      secure |= checkUrl(TOKEN_URL, oauth2.tokenUrl(), privateAddresses).secure();
    }
    if (target.tls() != null && !secure) {
      throw new SquirrelException.Invalid("target.tls needs a URL that starts with https://");
    }
    TargetHeaders.check(target);
  }

  private static PushUrl checkUrl(String field, String text, boolean privateAddresses) {
    PushUrl url = PushUrl.parse(field, text);
    if (url.literal() != null) {
      AddressGuard.check(field, url.literal(), privateAddresses);
    }
    if (url.hasCredentials()) {
      throw Rules.refused(
          field,
          "url-credentials",
          "must hold no user name or password: target.auth sets the Authorization header,"
              + " and its secret is masked");
    }
    return url;
  }
}
