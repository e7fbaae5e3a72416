package dev.squirrelmq.http.oidc;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.UserInfoRequest;
import com.nimbusds.openid.connect.sdk.UserInfoResponse;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.claims.UserInfo;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderConfigurationRequest;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.token.OIDCTokens;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.Person;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The authorization code flow with PKCE, at the endpoints that a provider has published. It blocks.
 */
final class ProviderEndpoints {
  private final OpenIdSettings settings;
  private final ProviderClient client;
  private final OIDCProviderMetadata metadata;
  private final ClientID clientId;
  private final IDTokenValidator validator;

  private ProviderEndpoints(
      OpenIdSettings settings, ProviderClient client, OIDCProviderMetadata metadata)
      throws IOException {
    this.settings = settings;
    this.client = client;
    this.metadata = metadata;
    this.clientId = new ClientID(settings.clientId());
    Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
    algorithms.addAll(JWSAlgorithm.Family.EC);
    // Refreshing ahead of time would start a thread that nothing stops.
    var keys =
        JWKSourceBuilder.<SecurityContext>create(metadata.getJWKSetURI().toURL(), client)
            .refreshAheadCache(false)
            .build();
    this.validator =
        new IDTokenValidator(
            metadata.getIssuer(),
            clientId,
            new JWSVerificationKeySelector<>(algorithms, keys),
            null);
  }

  static ProviderEndpoints discover(OpenIdSettings settings, ProviderClient client)
      throws IOException, GeneralException {
    var request =
        new OIDCProviderConfigurationRequest(new Issuer(settings.issuer())).toHTTPRequest();
    OIDCProviderMetadata metadata =
        OIDCProviderMetadata.parse(client.retrieveResource(request.getURL()).getContent());
    String issuer = metadata.getIssuer().getValue();
    if (!issuer.equals(settings.issuer()) && !issuer.equals(settings.issuer() + "/")) {
      throw new GeneralException(
          "the provider calls itself " + issuer + ", not " + settings.issuer());
    }
    if (metadata.getAuthorizationEndpointURI() == null || metadata.getTokenEndpointURI() == null) {
      throw new GeneralException("the provider does not offer the authorization code flow");
    }
    return new ProviderEndpoints(settings, client, metadata);
  }

  URI authorizationUrl(State state, CodeVerifier verifier) {
    Scope scope = Scope.parse(settings.scope());
    scope.add("openid");
    return new AuthenticationRequest.Builder(
            ResponseType.CODE, scope, clientId, settings.consoleUrl())
        .endpointURI(metadata.getAuthorizationEndpointURI())
        .state(state)
        .nonce(nonce(verifier))
        .codeChallenge(verifier, CodeChallengeMethod.S256)
        .build()
        .toURI();
  }

  Person redeem(AuthorizationCode code, CodeVerifier verifier)
      throws IOException, GeneralException, BadJOSEException, JOSEException {
    OIDCTokens tokens = tokens(new AuthorizationCodeGrant(code, settings.consoleUrl(), verifier));
    IDTokenClaimsSet idToken = validator.validate(tokens.getIDToken(), nonce(verifier));
    Map<String, Object> claims = new HashMap<>(idToken.toJSONObject());
    // Some providers keep the ID token small, and give the groups only on request.
    if (!new PersonClaims(claims).has(settings.claim())
        && metadata.getUserInfoEndpointURI() != null) {
      userInfo(tokens, idToken).toJSONObject().forEach(claims::putIfAbsent);
    }
    return new PersonClaims(claims).person(settings.claim(), settings.nameClaim());
  }

  private OIDCTokens tokens(AuthorizationCodeGrant grant) throws IOException, GeneralException {
    HTTPResponse reply = client.send(tokenRequest(grant).toHTTPRequest());
    TokenResponse response = OIDCTokenResponseParser.parse(reply);
    if (response instanceof OIDCTokenResponse success) {
      if (success.getOIDCTokens().getIDToken() == null) {
        throw new GeneralException("the token endpoint sent no ID token");
      }
      return success.getOIDCTokens();
    }
    ErrorObject error = response.toErrorResponse().getErrorObject();
    if (OAuth2Error.INVALID_GRANT.equals(error)) {
      throw new SquirrelException.Unauthenticated(
          "unauthenticated",
          "the provider has refused the code, which may be used or too old; sign in again");
    }
    throw new GeneralException(
        "the token endpoint answered HTTP " + reply.getStatusCode() + " " + error.toJSONObject());
  }

  private TokenRequest tokenRequest(AuthorizationCodeGrant grant) {
    URI endpoint = metadata.getTokenEndpointURI();
    String secret = settings.clientSecret();
    if (secret == null) {
      return new TokenRequest.Builder(endpoint, clientId, grant).build();
    }
    List<ClientAuthenticationMethod> methods = metadata.getTokenEndpointAuthMethods();
    boolean basic =
        methods == null || methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC);
    return new TokenRequest.Builder(
            endpoint,
            basic
                ? new ClientSecretBasic(clientId, new Secret(secret))
                : new ClientSecretPost(clientId, new Secret(secret)),
            grant)
        .build();
  }

  private UserInfo userInfo(OIDCTokens tokens, IDTokenClaimsSet idToken)
      throws IOException, GeneralException {
    HTTPResponse reply =
        client.send(
            new UserInfoRequest(metadata.getUserInfoEndpointURI(), tokens.getAccessToken())
                .toHTTPRequest());
    UserInfoResponse response = UserInfoResponse.parse(reply);
    UserInfo info = response.indicatesSuccess() ? response.toSuccessResponse().getUserInfo() : null;
    if (info == null || !info.getSubject().equals(idToken.getSubject())) {
      throw new GeneralException(
          "the ID token has no claim %s, and the user info endpoint answered HTTP %d without this person's claims"
              .formatted(settings.claim(), reply.getStatusCode()));
    }
    return info;
  }

  /**
   * It follows from the verifier, which only the browser keeps, so any node can finish a sign-in.
   */
  private static Nonce nonce(CodeVerifier verifier) {
    return new Nonce(dev.squirrelmq.engine.auth.Secret.hash("nonce:" + verifier.getValue()));
  }
}
