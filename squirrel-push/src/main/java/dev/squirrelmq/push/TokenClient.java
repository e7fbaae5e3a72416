package dev.squirrelmq.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.squirrelmq.TargetAuth;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks a token server for tokens, by the client-credentials grant of RFC 6749. */
final class TokenClient {
  private static final JsonFactory JSON = new JsonFactory();
  private static final Pattern TOKEN = Pattern.compile("[!-~]{1,16384}");
  private static final Pattern SECONDS = Pattern.compile("(\\d{1,18})(?:\\.\\d+)?");
  private static final Pattern ERROR_CODE = Pattern.compile("[a-z]+(?:_[a-z]+){1,4}");
  private static final Duration LIFETIME_IF_UNSAID = Duration.ofMinutes(5);
  private static final Duration LONGEST_LIFETIME = Duration.ofDays(1);

  private final TargetAuth.OAuth2 settings;
  private final PushUrl url;
  private final HostClient client;
  private boolean credentialsInBody;

  TokenClient(TargetAuth.OAuth2 settings, PushUrl url, HostClient client) {
    this.settings = settings;
    this.url = url;
    this.client = client;
  }

  /**
   * Gets a token, or fails with {@link NoReply}. The standard allows the credentials in a header or
   * in the body, and many servers take only one of the two. So a refusal is tried the other way.
   */
  Future<AccessToken> fetch() {
    return post(credentialsInBody)
        .compose(
            reply ->
                reply.status() == 400 || reply.status() == 401
                    ? tryTheOtherWay(reply)
                    : Future.succeededFuture(reply))
        .compose(TokenClient::token)
        .recover(failure -> Future.failedFuture(NoReply.at("the token server", failure)));
  }

  private Future<ReceiverReply> tryTheOtherWay(ReceiverReply refusal) {
    return post(!credentialsInBody)
        .map(
            reply -> {
              if (!ReceiverReply.isSuccess(reply.status())) {
                return refusal;
              }
              credentialsInBody = !credentialsInBody;
              return reply;
            });
  }

  private Future<ReceiverReply> post(boolean inBody) {
    return client.post(route -> request(inBody));
  }

  private PushRequest request(boolean inBody) {
    String id = encode(settings.clientId());
    String secret = encode(settings.clientSecret());
    String form =
        "grant_type=client_credentials"
            + (settings.scope() == null ? "" : "&scope=" + encode(settings.scope()))
            + (inBody ? "&client_id=" + id + "&client_secret=" + secret : "");
    MultiMap headers =
        MultiMap.caseInsensitiveMultiMap()
            .add("Host", url.authority())
            .add("Content-Type", "application/x-www-form-urlencoded")
            .add("Content-Length", Integer.toString(form.length()))
            .add("Accept", "application/json")
            .add("User-Agent", "Squirrel");
    if (!inBody) {
      headers.add("Authorization", Authenticator.basic(id, secret));
    }
    return new PushRequest(url.path(), headers, ByteBuffer.wrap(form.getBytes(UTF_8)), true);
  }

  /** An error shows no more of the reply than OAuth2's error code: the rest may hold secrets. */
  private static Future<AccessToken> token(ReceiverReply reply) {
    Map<String, String> fields = fields(reply);
    String token = fields.getOrDefault("access_token", "");
    boolean success = ReceiverReply.isSuccess(reply.status());
    if (success && TOKEN.matcher(token).matches()) {
      return Future.succeededFuture(new AccessToken(token, lifetime(fields)));
    }
    String code = fields.getOrDefault("error", "");
    return Future.failedFuture(
        NoReply.down(
            "HTTP "
                + reply.status()
                + (code.length() <= 64 && ERROR_CODE.matcher(code).matches() ? " " + code : "")
                + (success ? ", but no usable access_token" : "")));
  }

  /** Some servers send {@code expires_in} as a string. */
  private static Duration lifetime(Map<String, String> fields) {
    Matcher seconds = SECONDS.matcher(fields.getOrDefault("expires_in", ""));
    long given = seconds.matches() ? Long.parseLong(seconds.group(1)) : 0;
    return given == 0
        ? LIFETIME_IF_UNSAID
        : Duration.ofSeconds(Math.min(given, LONGEST_LIFETIME.toSeconds()));
  }

  /** The strings and numbers of a JSON object, and nothing for any other reply. */
  private static Map<String, String> fields(ReceiverReply reply) {
    Map<String, String> fields = new HashMap<>();
    try (JsonParser parser = JSON.createParser(reply.body().getBytes())) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        JsonToken value = parser.nextToken();
        if (value == JsonToken.VALUE_STRING || value.isNumeric()) {
          fields.put(name, parser.getText());
        }
        parser.skipChildren();
      }
      return fields;
    } catch (IOException e) {
      return Map.of();
    }
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
