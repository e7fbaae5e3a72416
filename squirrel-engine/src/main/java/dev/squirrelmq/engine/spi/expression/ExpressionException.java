package dev.squirrelmq.engine.spi.expression;

/** An expression does not compile, or fails on a message. */
public final class ExpressionException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String summary;

  /** For a cause that quotes nothing of the message. */
  public ExpressionException(String summary) {
    this(summary, summary);
  }

  /** The {@code detail} may quote the message and the expression. The {@code summary} must not. */
  public ExpressionException(String summary, String detail) {
    super(detail, null, false, false);
    this.summary = summary;
  }

  /** The cause, for a reader who may see neither the message nor the expression. */
  public String summary() {
    return summary;
  }
}
