package dev.squirrelmq.http.oidc;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.Person;
import io.vertx.core.Vertx;
import io.vertx.core.net.ProxyOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's identity provider. It is first asked at a sign-in, so a node starts while it is away.
 * Anybody can begin a sign-in, so the calls have threads of their own and a bounded queue.
 */
public final class OpenIdProvider implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OpenIdProvider.class);
  private static final int THREADS = 4;
  private static final int MOST_WAITING = 100;
  private static final Duration REDISCOVERY = Duration.ofMinutes(10);

  private final OpenIdSettings settings;
  private final ProviderClient client;
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(MOST_WAITING),
          task -> {
            Thread thread = new Thread(task, "squirrel-sign-in");
            thread.setDaemon(true);
            return thread;
          },
          (task, pool) -> {
            throw new SquirrelException.Unavailable(
                "overloaded", "this node has too many sign-ins waiting", null);
          });
  private volatile @Nullable Discovery discovery;

  public OpenIdProvider(
      OpenIdSettings settings, Vertx vertx, Function<String, Optional<ProxyOptions>> proxyForHost) {
    this.settings = settings;
    this.client = new ProviderClient(vertx, proxyForHost);
  }

  public OpenIdSettings settings() {
    return settings;
  }

  public CompletableFuture<Authorization> begin() {
    State state = new State();
    CodeVerifier verifier = new CodeVerifier();
    return call(
        endpoints ->
            new Authorization(
                endpoints.authorizationUrl(state, verifier).toString(),
                state.getValue(),
                verifier.getValue()));
  }

  /** Learns who was given a code. The verifier is the one from {@link #begin}. */
  public CompletableFuture<Person> finish(String code, String verifier) {
    if (code.isBlank() || !verifier.matches("[\\w-]{43}")) {
      throw new SquirrelException.Invalid(
          "a sign-in needs the provider's code, and the verifier that it began with");
    }
    return call(
        endpoints -> endpoints.redeem(new AuthorizationCode(code), new CodeVerifier(verifier)));
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  /** The cause goes only to the log, because it names hosts and the caller is a stranger. */
  private <T> CompletableFuture<T> call(Step<T> step) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return step.at(endpoints());
          } catch (IOException | GeneralException | JOSEException e) {
            LOG.warn("A sign-in failed at the provider: {}", oneLine(e));
            throw new SquirrelException.Unavailable(
                "provider-failed",
                "the sign-in provider cannot be used; the node's log has the cause",
                null);
          } catch (BadJOSEException e) {
            LOG.warn("A sign-in's ID token was refused: {}", oneLine(e));
            throw new SquirrelException.Unauthenticated(
                "unauthenticated",
                "the provider's ID token is not valid; the node's log has the cause");
          }
        },
        threads);
  }

  private ProviderEndpoints endpoints() throws IOException, GeneralException {
    Discovery known = discovery;
    if (known == null || System.nanoTime() - known.atNanos() > REDISCOVERY.toNanos()) {
      known = new Discovery(ProviderEndpoints.discover(settings, client), System.nanoTime());
      discovery = known;
    }
    return known.endpoints();
  }

  /** A message may quote the provider's reply. */
  private static String oneLine(Exception failure) {
    return String.valueOf(failure.getMessage()).replaceAll("\\p{Cc}", " ");
  }

  /** Where the browser goes, and what it keeps until it is back. */
  public record Authorization(String url, String state, String verifier) {}

  private record Discovery(ProviderEndpoints endpoints, long atNanos) {}

  private interface Step<T> {
    T at(ProviderEndpoints endpoints)
        throws IOException, GeneralException, BadJOSEException, JOSEException;
  }
}
