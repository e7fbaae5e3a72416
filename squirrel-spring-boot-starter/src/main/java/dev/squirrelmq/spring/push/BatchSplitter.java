package dev.squirrelmq.spring.push;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.Body;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.json.PushBatch;
import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.context.ContextPropagation;
import jakarta.servlet.Servlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.method.HandlerMethod;

/**
 * Gives an idempotent controller each delivery of a batch as a push of its own, so that each has
 * its own transaction, mark and context. Any other controller gets the batch as it came.
 */
record BatchSplitter(Supplier<Servlet> dispatcher, ContextPropagation propagation) {
  private static final Logger log = LoggerFactory.getLogger(BatchSplitter.class);

  /** Returns false if it has answered the request. */
  boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
      throws IOException {
    Idempotent annotation =
        handler instanceof HandlerMethod method
            ? method.getMethodAnnotation(Idempotent.class)
            : null;
    if (annotation == null
        || !(request.getAttribute(SignatureFilter.BATCH) instanceof byte[] batch)) {
      return true;
    }
    // The reply must satisfy the target's successWhen, as the reply to a repeat does.
    ObjectNode reply =
        Json.mapper().readTree(annotation.repeatReply()) instanceof ObjectNode success
            ? success
            : Json.mapper().createObjectNode();
    for (PushBatch.Item item : Json.readReply(batch, PushBatch.class).deliveries()) {
      DeliveryResponse result = new DeliveryResponse();
      if (!handle(new DeliveryRequest(request, item), result)) {
        reply.withArray("failed").add(item.message().id());
      } else if (result.wasSkipped()) {
        reply.withArray("skipped").add(item.message().id());
      }
    }
    response.setContentType(Body.JSON);
    response.getOutputStream().write(Json.write(reply));
    return false;
  }

  private boolean handle(DeliveryRequest request, DeliveryResponse response) {
    try {
      propagation.handle(
          SignatureFilter.origin(request),
          () -> dispatcher.get().service(request.withBody(), response.asServletResponse()));
      return !response.hasFailed();
    } catch (Exception e) {
      log.warn("The message {} of a batch has failed", request.getHeader(PushHeaders.ID), e);
      return false;
    }
  }
}
