package dev.squirrelmq.spring.push;

import dev.squirrelmq.Limits;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.spring.context.Origin;
import dev.squirrelmq.spring.context.Propagation;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.RequestPath;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/**
 * Lets only signed pushes through to the guarded paths, and serves them in their publisher's
 * context.
 */
final class SignatureFilter extends OncePerRequestFilter {
  static final String VERIFIED = SignatureFilter.class.getName() + ".verified";

  /** Stands for the subscription in meters: a request must not choose a tag's value. */
  private static final String HANDLER = "push";

  private final List<PathPattern> guarded;
  private final Signatures signatures;
  private final Propagation propagation;

  SignatureFilter(List<String> paths, Signatures signatures, Propagation propagation) {
    PathPatternParser parser = PathPatternParser.defaultInstance;
    this.guarded = paths.stream().map(parser::initFullPathPattern).map(parser::parse).toList();
    this.signatures = signatures;
    this.propagation = propagation;
  }

  /** Reads the path as Spring MVC does, so that no spelling reaches a controller unguarded. */
  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    PathContainer path =
        RequestPath.parse(request.getRequestURI(), request.getContextPath())
            .pathWithinApplication();
    return guarded.stream().noneMatch(pattern -> pattern.matches(path));
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    byte[] body;
    Origin origin;
    try {
      body = read(request);
      signatures.verify(request::getHeader, body);
      origin = PushHeaders.origin(request, HANDLER).handledBy(HANDLER);
    } catch (SquirrelException refusal) {
      refuse(response, refusal);
      return;
    }
    request.setAttribute(VERIFIED, true);
    try {
      propagation.handle(
          origin, () -> chain.doFilter(new BufferedRequest(request, body), response));
    } catch (IOException | ServletException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new ServletException(e);
    }
  }

  private static byte[] read(HttpServletRequest request) throws IOException {
    if (request.getHeader(PushHeaders.SIGNATURE) == null) {
      throw new SquirrelException.Unauthenticated(
          "bad-signature", "only signed pushes are taken here");
    }
    if (request.getContentLengthLong() <= Limits.BATCH_BYTES) {
      byte[] body = request.getInputStream().readNBytes(Limits.BATCH_BYTES + 1);
      if (body.length <= Limits.BATCH_BYTES) {
        return body;
      }
    }
    throw SquirrelException.Invalid.tooLarge("a push has at most " + Limits.BATCH_BYTES + " bytes");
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
