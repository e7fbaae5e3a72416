package dev.squirrelmq.spring.push;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Limits;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.json.PushBatch;
import dev.squirrelmq.spring.context.ContextPropagation;
import dev.squirrelmq.spring.context.MessageContext;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.RequestPath;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/**
 * Lets only signed pushes through to the guarded paths, and serves them in their publisher's
 * context.
 */
final class SignatureFilter implements Filter {
  static final String VERIFIED = SignatureFilter.class.getName() + ".verified";

  /** The attribute that holds a verified batch's body. */
  static final String BATCH = SignatureFilter.class.getName() + ".batch";

  /** Stands for the subscription in meters: a request must not choose a tag's value. */
  private static final String HANDLER = "push";

  /** Holds the largest message as base64, or as text in which every character is a quote. */
  private static final int LARGEST_BATCH = 2 * Limits.BATCH_BYTES;

  private static final PathContainer.Options DECODED = PathContainer.Options.create('/', false);

  private final List<PathPattern> guarded;
  private final SignatureCheck signatures;
  private final ContextPropagation propagation;

  SignatureFilter(List<String> paths, SignatureCheck signatures, ContextPropagation propagation) {
    this.guarded =
        paths.stream()
            .map(path -> path.startsWith("/") ? path : "/" + path)
            .map(PathPatternParser.defaultInstance::parse)
            .toList();
    this.signatures = signatures;
    this.propagation = propagation;
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    if (request.getAttribute(VERIFIED) == null && isGuarded((HttpServletRequest) request)) {
      serve((HttpServletRequest) request, (HttpServletResponse) response, chain);
    } else {
      chain.doFilter(request, response);
    }
  }

  /**
   * Reads the path in both ways that Spring MVC can, so that no spelling reaches a controller
   * unguarded. The older way, {@code ant_path_matcher}, takes {@code //hooks} for {@code /hooks}.
   */
  private boolean isGuarded(HttpServletRequest request) {
    PathContainer asSent =
        RequestPath.parse(request.getRequestURI(), request.getContextPath())
            .pathWithinApplication();
    PathContainer normalized =
        PathContainer.parsePath(
            request.getServletPath() + requireNonNullElse(request.getPathInfo(), ""), DECODED);
    return guarded.stream()
        .anyMatch(pattern -> pattern.matches(asSent) || pattern.matches(normalized));
  }

  private void serve(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    byte[] body;
    MessageContext origin;
    try {
      body = read(request);
      signatures.verify(request::getHeader, body);
      origin = origin(request);
    } catch (SquirrelException refusal) {
      refuse(response, refusal);
      return;
    }
    request.setAttribute(VERIFIED, true);
    if (isBatch(request)) {
      request.setAttribute(BATCH, body);
      chain.doFilter(new BufferedRequest(request, body), response);
      return;
    }
    try {
      propagation.handle(
          origin, () -> chain.doFilter(new BufferedRequest(request, body), response));
    } catch (IOException | ServletException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new ServletException(e);
    }
  }

  static MessageContext origin(HttpServletRequest request) {
    return PushHeaders.origin(request, HANDLER).handledBy(HANDLER);
  }

  private static byte[] read(HttpServletRequest request) throws IOException {
    if (request.getHeader(PushHeaders.SIGNATURE) == null) {
      throw new SquirrelException.Unauthenticated(
          "bad-signature", "only signed pushes are taken here");
    }
    int most = isBatch(request) ? LARGEST_BATCH : Limits.BATCH_BYTES;
    if (request.getContentLengthLong() <= most) {
      byte[] body = request.getInputStream().readNBytes(most + 1);
      if (body.length <= most) {
        return body;
      }
    }
    throw SquirrelException.Invalid.tooLarge(
        isBatch(request)
            ? "a batch has at most " + most + " bytes of JSON: push this message without batch"
            : "a push has at most " + most + " bytes");
  }

  private static boolean isBatch(HttpServletRequest request) {
    return requireNonNullElse(request.getHeader(PushHeaders.ID), "")
        .startsWith(PushBatch.ID_PREFIX);
  }

  private static void refuse(HttpServletResponse response, SquirrelException refusal)
      throws IOException {
    response.setStatus(refusal.status());
    response.setContentType("application/problem+json");
    response
        .getOutputStream()
        .write(
            Json.write(
                Map.of(
                    "status",
                    refusal.status(),
                    "code",
                    refusal.code(),
                    "detail",
                    refusal.detail())));
  }
}
