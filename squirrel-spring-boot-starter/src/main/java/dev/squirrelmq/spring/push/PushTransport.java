package dev.squirrelmq.spring.push;

import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.spring.idempotent.IncomingMessage;
import dev.squirrelmq.spring.setup.SetupException;
import dev.squirrelmq.spring.setup.SquirrelProperties;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.server.ResponseStatusException;

/**
 * Lets only verified pushes reach an idempotent controller. A forged push would leave a mark, and
 * the inbox would then skip the real message with that id.
 */
record PushTransport(SquirrelProperties.Push settings, PayloadCodec codec)
    implements IncomingMessage.Transport {
  private static final Logger log = LoggerFactory.getLogger(PushTransport.class);

  @Override
  public void check(Method handler) {
    if (settings.paths().isEmpty()
        && AnnotatedElementUtils.hasAnnotation(handler, RequestMapping.class)) {
      throw new SetupException(
          name(handler) + " is @Idempotent, but nothing checks the signatures of its pushes.",
          "Put its path into squirrel.push.paths, and the name of the subscription that pushes to"
              + " it into squirrel.push.subscriptions.");
    }
  }

  @Override
  public @Nullable IncomingMessage current(Method handler) {
    if (!(RequestContextHolder.getRequestAttributes()
        instanceof ServletRequestAttributes exchange)) {
      return null;
    }
    HttpServletRequest request = SpringWeb.request(exchange);
    if (request.getAttribute(SignatureFilter.VERIFIED) == null) {
      String reason = name(handler) + " is @Idempotent, so its path must be in squirrel.push.paths";
      log.warn("Refused a request: {}", reason);
      throw new ResponseStatusException(HttpStatus.UNAUTHORIZED.value(), reason, null);
    }
    return new IncomingPush(
        PushHeaders.origin(request, name(handler)), SpringWeb.response(exchange), codec);
  }

  private static String name(Method handler) {
    return handler.getDeclaringClass().getSimpleName() + "." + handler.getName();
  }
}
