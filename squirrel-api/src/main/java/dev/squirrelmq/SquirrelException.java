package dev.squirrelmq;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A refusal, with the HTTP status and the stable code that the API gives for it. */
public abstract sealed class SquirrelException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Duration SHORT_WAIT = Duration.ofSeconds(1);

  private final int status;
  private final String code;
  private transient @Nullable Violation violation;

  private SquirrelException(int status, String code, String detail, @Nullable Throwable cause) {
    super(detail, cause);
    this.status = status;
    this.code = code;
  }

  /** The refusal that an HTTP status stands for. */
  public static SquirrelException of(
      int status, String code, String detail, @Nullable Duration retryAfter) {
    return switch (status) {
      case 401 -> new Unauthenticated(code, detail);
      case 403 -> new Forbidden(code, detail);
      case 404 -> new NotFound(code, detail);
      case 409 -> new Conflict(code, detail);
      case 412 -> new Outdated(code, detail);
      case 429 -> new Throttled(code, detail, requireNonNullElse(retryAfter, SHORT_WAIT));
      case 500 ->
          code.equals(Failed.CODE) ? new Failed(detail, null) : new Unavailable(code, detail, null);
      default ->
          status >= 500 ? new Unavailable(code, detail, null) : new Invalid(status, code, detail);
    };
  }

  public int status() {
    return status;
  }

  public String code() {
    return code;
  }

  /** What was wrong: the field, the value and the rule. */
  public String detail() {
    return String.valueOf(getMessage());
  }

  /** The field and the rule, if the refusal names them. */
  public @Nullable Violation violation() {
    return violation;
  }

  /** Names the field and the rule of a new refusal. */
  public SquirrelException because(@Nullable Violation broken) {
    violation = broken;
    return this;
  }

  /** How long to wait before the same call may succeed; null if repeating it will not help. */
  public @Nullable Duration retryAfter() {
    return null;
  }

  /** The same refusal, saying where it applies, such as {@code "message 3"}. */
  public SquirrelException at(String place) {
    return of(status, code, place + ": " + detail(), retryAfter()).because(violation);
  }

  /** The input is wrong (400), too large (413), or cannot be acted on (415, 422). */
  public static final class Invalid extends SquirrelException {
    private static final long serialVersionUID = 1L;

    public Invalid(String detail) {
      this(400, "invalid", detail);
    }

    public Invalid(int status, String code, String detail) {
      super(status, code, detail, null);
    }

    @Override
    public Invalid because(@Nullable Violation broken) {
      super.because(broken);
      return this;
    }

    public static Invalid tooLarge(String detail) {
      return new Invalid(413, "too-large", detail);
    }
  }

  /** No valid token (401). */
  public static final class Unauthenticated extends SquirrelException {
    private static final long serialVersionUID = 1L;

    public Unauthenticated(String code, String detail) {
      super(401, code, detail, null);
    }
  }

  /** The caller may not do this (403). */
  public static final class Forbidden extends SquirrelException {
    private static final long serialVersionUID = 1L;

    public Forbidden(String code, String detail) {
      super(403, code, detail, null);
    }
  }

  /** It is not there, or it is not the caller's (404). */
  public static final class NotFound extends SquirrelException {
    private static final long serialVersionUID = 1L;

    public NotFound(String code, String detail) {
      super(404, code, detail, null);
    }
  }

  /** It is in the wrong state for this (409). */
  public static final class Conflict extends SquirrelException {
    private static final long serialVersionUID = 1L;

    public Conflict(String code, String detail) {
      super(409, code, detail, null);
    }
  }

  /** It has changed since the version that the caller named (412). */
  public static final class Outdated extends SquirrelException {
    private static final long serialVersionUID = 1L;

    public Outdated(String code, String detail) {
      super(412, code, detail, null);
    }
  }

  /** A limit is reached (429). Nothing was stored. */
  public static final class Throttled extends SquirrelException {
    private static final long serialVersionUID = 1L;

    private final Duration retryAfter;

    public Throttled(String code, String detail, Duration retryAfter) {
      super(429, code, detail, null);
      this.retryAfter = retryAfter;
    }

    @Override
    public Duration retryAfter() {
      return retryAfter;
    }
  }

  /** The node could not store the change (500). Nothing was stored, and repeating will not help. */
  public static final class Failed extends SquirrelException {
    private static final long serialVersionUID = 1L;
    private static final String CODE = "write-failed";

    public Failed(String detail, @Nullable Throwable cause) {
      super(500, CODE, detail, cause);
    }
  }

  /** No answer can be had now (503). A publish may have been stored: repeat it with its key. */
  public static final class Unavailable extends SquirrelException {
    private static final long serialVersionUID = 1L;

    public Unavailable(String code, String detail, @Nullable Throwable cause) {
      super(503, code, detail, cause);
    }

    @Override
    public Duration retryAfter() {
      return SHORT_WAIT;
    }
  }
}
