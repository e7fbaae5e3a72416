package dev.squirrelmq.http.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.nimbusds.jose.util.Resource;
import com.nimbusds.jose.util.ResourceRetriever;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPRequestSender;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.http.ReadOnlyHTTPRequest;
import dev.squirrelmq.Futures;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.ProxyOptions;
import java.io.IOException;
import java.net.URL;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Sends Nimbus's requests with Vert.x, and blocks meanwhile. Nimbus's own client is the JDK's,
 * which gives a proxy no password for an HTTPS tunnel.
 */
final class ProviderClient implements HTTPRequestSender, ResourceRetriever {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int LARGEST_REPLY = 1024 * 1024;

  private final HttpClient client;
  private final Function<String, Optional<ProxyOptions>> proxyForHost;

  ProviderClient(Vertx vertx, Function<String, Optional<ProxyOptions>> proxyForHost) {
    this.client = vertx.createHttpClient(new HttpClientOptions().setKeepAlive(false));
    this.proxyForHost = proxyForHost;
  }

  @Override
  public HTTPResponse send(ReadOnlyHTTPRequest request) throws IOException {
    RequestOptions options =
        new RequestOptions()
            .setMethod(HttpMethod.valueOf(request.getMethod().name()))
            .setAbsoluteURI(request.getURL())
            .setConnectTimeout(TIMEOUT.toMillis());
    proxyForHost.apply(request.getURL().getHost()).ifPresent(options::setProxyOptions);
    request
        .getHeaderMap()
        .forEach((name, values) -> values.forEach(value -> options.addHeader(name, value)));
    String body = requireNonNullElse(request.getBody(), "");
    try {
      return client
          .request(options)
          .compose(open -> exchange(open, body))
          .toCompletionStage()
          .toCompletableFuture()
          .join();
    } catch (CompletionException e) {
      Throwable cause = Futures.cause(e);
      throw new IOException(request.getURL() + " failed: " + cause.getMessage(), cause);
    }
  }

  @Override
  public Resource retrieveResource(URL url) throws IOException {
    HTTPResponse reply = send(new HTTPRequest(HTTPRequest.Method.GET, url));
    if (!reply.indicatesSuccess()) {
      throw new IOException(url + " answered HTTP " + reply.getStatusCode());
    }
    return new Resource(reply.getBody(), reply.getHeaderValue("Content-Type"));
  }

  private static Future<HTTPResponse> exchange(HttpClientRequest request, String body) {
    return (body.isEmpty() ? request.send() : request.send(body))
        .compose(ProviderClient::read)
        .timeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .onFailure(failure -> request.reset());
  }

  private static Future<HTTPResponse> read(HttpClientResponse response) {
    Buffer body = Buffer.buffer();
    response.handler(
        piece -> {
          if (body.appendBuffer(piece).length() > LARGEST_REPLY) {
            response.request().reset(0, new IOException("the reply is larger than 1 MiB"));
          }
        });
    return response
        .end()
        .map(
            ended -> {
              HTTPResponse reply = new HTTPResponse(response.statusCode());
              response
                  .headers()
                  .forEach(header -> reply.setHeader(header.getKey(), header.getValue()));
              reply.setBody(body.toString(UTF_8));
              return reply;
            });
  }
}
