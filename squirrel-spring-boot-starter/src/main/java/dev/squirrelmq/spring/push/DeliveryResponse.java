package dev.squirrelmq.spring.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import java.io.PrintWriter;
import java.io.Writer;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The response to one delivery of a batch, of which only the outcome counts. It is a proxy because
 * nothing may reach the batch's own response, whichever methods the servlet API's version has.
 */
final class DeliveryResponse {
  private int status = HttpServletResponse.SC_OK;
  private boolean committed;
  private boolean skipped;

  boolean hasFailed() {
    return status / 100 != 2;
  }

  boolean wasSkipped() {
    return skipped;
  }

  HttpServletResponse asServletResponse() {
    return (HttpServletResponse)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {HttpServletResponse.class}, this::invoke);
  }

  private @Nullable Object invoke(Object proxy, Method method, Object[] arguments) {
    switch (method.getName()) {
      case "setStatus" -> setStatus((int) arguments[0], false);
      case "sendError" -> setStatus((int) arguments[0], true);
      case "sendRedirect" -> setStatus(HttpServletResponse.SC_FOUND, true);
      case "flushBuffer" -> committed = true;
      case "setHeader" -> skipped |= PushHeaders.SKIPPED.equals(arguments[0]);
      default -> {}
    }
    return switch (method.getName()) {
      case "getStatus" -> status;
      case "isCommitted" -> committed;
      case "getOutputStream" -> new Discarded();
      case "getWriter" -> new PrintWriter(Writer.nullWriter());
      case "getHeaders", "getHeaderNames" -> List.of();
      case "getCharacterEncoding" -> UTF_8.name();
      case "getLocale" -> Locale.ROOT;
      case "encodeURL", "encodeRedirectURL" -> arguments[0];
      case "containsHeader", "equals" -> false;
      case "getBufferSize", "hashCode" -> 0;
      default -> null;
    };
  }

  private void setStatus(int code, boolean commit) {
    if (!committed) {
      status = code;
      committed = commit;
    }
  }

  private static final class Discarded extends ServletOutputStream {
    @Override
    public void write(int value) {}

    @Override
    public void write(byte[] bytes, int offset, int length) {}

    @Override
    public boolean isReady() {
      return true;
    }

    @Override
    public void setWriteListener(WriteListener listener) {
      throw new IllegalStateException("an idempotent method answers before it returns");
    }
  }
}
