package dev.squirrelmq.spring.push;

import dev.squirrelmq.json.Json;
import dev.squirrelmq.json.PushBatch;
import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.context.ContextPropagation;
import jakarta.servlet.Servlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.resource.ResourceHttpRequestHandler;

/**
 * Gives an idempotent controller each delivery of a batch as a push of its own, so that each has
 * its own transaction, mark and context. Any other controller gets the batch as it came.
 *
 * <p>A batch that matches no controller is split too. A mapping may ask for a content type or a
 * header that only the deliveries have.
 */
record BatchSplitter(Supplier<Servlet> dispatcher, ContextPropagation propagation) {
  private static final Logger log = LoggerFactory.getLogger(BatchSplitter.class);

  /** Marks the request of one delivery. */
  private static final String DELIVERY = BatchSplitter.class.getName() + ".delivery";

  /** Returns false if it has answered the request. */
  boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
      throws IOException {
    // What matches no controller ends up at the static files.
    if (idempotent(handler) != null || handler instanceof ResourceHttpRequestHandler) {
      return !split(request, response);
    }
    if (request.getAttribute(DELIVERY) != null) {
      log.warn("Refused a message of a batch, because {} is not @Idempotent", handler);
      response.sendError(HttpServletResponse.SC_NOT_IMPLEMENTED);
      return false;
    }
    return true;
  }

  /** Without a handler, the exception says that no mapping matches. Null leaves it to others. */
  @Nullable ModelAndView resolveException(
      HttpServletRequest request, HttpServletResponse response, @Nullable Object handler)
      throws IOException {
    return handler == null && split(request, response) ? new ModelAndView() : null;
  }

  /** Tells whether the request was a batch, which it has then answered. */
  private boolean split(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (!(request.getAttribute(SignatureFilter.BATCH) instanceof byte[] batch)) {
      return false;
    }
    request.removeAttribute(SignatureFilter.BATCH);
    BatchReply reply = new BatchReply();
    for (PushBatch.Item item : Json.readReply(batch, PushBatch.class).deliveries()) {
      handle(new DeliveryRequest(request, item), item.message().id(), reply);
    }
    reply.writeTo(response);
    return true;
  }

  private void handle(DeliveryRequest request, String id, BatchReply reply) {
    DeliveryResponse response = new DeliveryResponse();
    request.setAttribute(DELIVERY, true);
    try {
      propagation.handle(
          SignatureFilter.origin(request),
          () -> dispatcher.get().service(request.withBody(), response.asServletResponse()));
    } catch (Exception e) {
      log.warn("The message {} of a batch has failed", id, e);
      reply.add(id, DeliveryResult.THROWN);
      return;
    }
    DeliveryResult result = response.result();
    Idempotent annotation =
        idempotent(request.getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE));
    if (annotation != null && !annotation.repeatReply().isEmpty()) {
      reply.succeedWith(annotation.repeatReply());
      // An exception handler may report the failure inside a 200, which the node will not see.
      if (!result.hasFailed()
          && request.getAttribute(DispatcherServlet.EXCEPTION_ATTRIBUTE) != null) {
        result = result.asFailure();
      }
    }
    reply.add(id, result);
  }

  private static @Nullable Idempotent idempotent(@Nullable Object handler) {
    return handler instanceof HandlerMethod method
        ? method.getMethodAnnotation(Idempotent.class)
        : null;
  }
}
