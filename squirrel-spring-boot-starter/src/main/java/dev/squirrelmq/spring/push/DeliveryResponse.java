package dev.squirrelmq.spring.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import java.io.PrintWriter;
import java.io.Writer;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/**
 * The response to one delivery of a batch, of which only the outcome counts. It is a proxy because
 * nothing may reach the batch's own response, whichever methods the servlet API's version has.
 */
final class DeliveryResponse {
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private int status = HttpServletResponse.SC_OK;
  private boolean committed;

  DeliveryResult result() {
    return new DeliveryResult(
        status,
        "true".equalsIgnoreCase(headers.get(PushHeaders.SKIPPED)),
        PushHeaders.NEVER.equalsIgnoreCase(headers.get(PushHeaders.RETRY)),
        headers.get(HttpHeaders.RETRY_AFTER));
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
      case "setHeader", "addHeader", "setIntHeader", "addIntHeader" ->
          headers.put((String) arguments[0], String.valueOf(arguments[1]));
      case "setDateHeader", "addDateHeader" ->
          headers.put((String) arguments[0], httpDate((long) arguments[1]));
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

  private static String httpDate(long millis) {
    return RFC_1123_DATE_TIME.format(Instant.ofEpochMilli(millis).atOffset(ZoneOffset.UTC));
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
