package dev.squirrelmq.spring.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Body;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.context.MessageContext;
import dev.squirrelmq.spring.idempotent.IncomingMessage;
import dev.squirrelmq.spring.idempotent.SuccessPointer;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpEntity;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;

/** The verified push behind the current request. */
record IncomingPush(MessageContext origin, HttpServletResponse response, PayloadCodec codec)
    implements IncomingMessage {
  @Override
  public String consumer() {
    return origin.subscription();
  }

  @Override
  public String messageId() {
    return origin.messageId();
  }

  @Override
  public boolean hasFailed(@Nullable Object result, Idempotent annotation) throws IOException {
    if (hasErrorStatus(result)) {
      return true;
    }
    if (annotation.repeatReply().isEmpty() || SuccessPointer.accepts(annotation, json(result))) {
      return false;
    }
    // Answer 500, because the target's successWhen may accept this result and count the rollback as
    // a success.
    response.setStatus(HttpStatus.INTERNAL_SERVER_ERROR.value());
    response.setContentType(Body.JSON);
    response.flushBuffer();
    return true;
  }

  private byte[] json(@Nullable Object result) {
    Object body = result instanceof HttpEntity<?> entity ? entity.getBody() : result;
    if (body == null) {
      return new byte[0];
    }
    if (body instanceof String text) {
      return text.getBytes(UTF_8);
    }
    return body instanceof byte[] bytes ? bytes : codec.encode(body).bytes();
  }

  private boolean hasErrorStatus(@Nullable Object result) {
    int status =
        result instanceof ResponseEntity<?> reply ? SpringWeb.status(reply) : response.getStatus();
    return SpringWeb.isProblem(result)
        || HttpStatus.Series.resolve(status) != HttpStatus.Series.SUCCESSFUL;
  }

  @Override
  public void answerRepeat(Idempotent annotation) throws IOException {
    response.setHeader(PushHeaders.SKIPPED, "true");
    if (!annotation.repeatReply().isEmpty()) {
      response.setContentType(Body.JSON);
      response.getOutputStream().write(annotation.repeatReply().getBytes(UTF_8));
    }
  }
}
