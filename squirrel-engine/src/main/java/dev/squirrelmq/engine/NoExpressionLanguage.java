package dev.squirrelmq.engine;

import dev.squirrelmq.Body;
import dev.squirrelmq.Message;
import dev.squirrelmq.engine.spi.expression.ExpressionException;
import dev.squirrelmq.engine.spi.expression.ExpressionLanguage;

/** Refuses every expression, for an engine that was given no language. */
final class NoExpressionLanguage implements ExpressionLanguage {
  @Override
  public void load() {}

  @Override
  public Expression<Boolean> condition(String source) {
    throw refusal();
  }

  @Override
  public Expression<Body> json(String source) {
    throw refusal();
  }

  @Override
  public Expression<String> text(String source) {
    throw refusal();
  }

  @Override
  public Variables variables(Message message) {
    return new Variables() {};
  }

  private static ExpressionException refusal() {
    return new ExpressionException("this engine has no expression language");
  }
}
