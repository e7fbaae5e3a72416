package dev.squirrelmq.http.oidc;

import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How this node is registered at its provider.
 *
 * @param clientSecret null for a public client
 * @param consoleUrl the console as browsers reach it, which is the redirect URI
 * @param claim the claim whose values give roles
 * @param nameClaim null for the email address, or else the user name
 */
public record OpenIdSettings(
    String issuer,
    String clientId,
    @Nullable String clientSecret,
    URI consoleUrl,
    String scope,
    String claim,
    @Nullable String nameClaim,
    Duration sessionTime) {
  @Override
  public String toString() {
    return "OpenIdSettings[" + issuer + ", " + clientId + "]";
  }
}
