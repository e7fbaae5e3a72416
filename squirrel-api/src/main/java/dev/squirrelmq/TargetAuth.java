package dev.squirrelmq;

import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** How a push gets its {@code Authorization} header. */
public sealed interface TargetAuth {
  /** See {@link TargetSettings#mapSecrets}. */
  TargetAuth mapSecrets(BinaryOperator<String> replacement);

  /**
   * OAuth2's client-credentials grant. The token is cached, and renewed before it ends.
   *
   * @param clientSecret masked when read back
   * @param scope names separated by spaces; none by default
   */
  record OAuth2(String tokenUrl, String clientId, String clientSecret, @Nullable String scope)
      implements TargetAuth {
    public OAuth2 {
      Rules.credential("target.auth.tokenUrl", tokenUrl);
      Rules.credential("target.auth.clientId", clientId);
      Rules.credential("target.auth.clientSecret", clientSecret);
      if (scope != null) {
        Rules.credential("target.auth.scope", scope);
      }
    }

    @Override
    public OAuth2 mapSecrets(BinaryOperator<String> replacement) {
      String secret = replacement.apply("target.auth.clientSecret", clientSecret);
      return new OAuth2(tokenUrl, clientId, secret, scope);
    }

    @Override
    public String toString() {
      return "OAuth2[clientId=" + clientId + "]";
    }
  }

  /**
   * HTTP Basic authentication, in UTF-8.
   *
   * @param password may be empty; masked when read back
   */
  record Basic(String username, String password) implements TargetAuth {
    public Basic {
      Rules.credential("target.auth.username", username);
      if (username.contains(":")) {
        throw new SquirrelException.Invalid("target.auth.username must hold no colon");
      }
      if (!Rules.required("target.auth.password", password).isEmpty()) {
        Rules.credential("target.auth.password", password);
      }
    }

    @Override
    public Basic mapSecrets(BinaryOperator<String> replacement) {
      return new Basic(username, replacement.apply("target.auth.password", password));
    }

    @Override
    public String toString() {
      return "Basic[username=" + username + "]";
    }
  }
}
