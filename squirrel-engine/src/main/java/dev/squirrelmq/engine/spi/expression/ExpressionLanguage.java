package dev.squirrelmq.engine.spi.expression;

import dev.squirrelmq.Body;
import dev.squirrelmq.Message;

/**
 * Compiles expressions over a message. Compiling and evaluating have a bounded cost, but may take
 * milliseconds, so they never run on a writer or an event loop. All methods are thread-safe, and
 * report every fault of an expression or a message as an {@link ExpressionException}.
 */
public interface ExpressionLanguage {
  /** Loads the language's libraries, if that has not happened yet. */
  void load();

  /** An expression that gives true or false. */
  Expression<Boolean> condition(String source);

  /** An expression that gives any value, which is written as a JSON body. */
  Expression<Body> json(String source);

  /** An expression that gives a string. A whole number in the body counts as its digits. */
  Expression<String> text(String source);

  /** The variables for a message. They serve any number of expressions, on one thread. */
  Variables variables(Message message);

  /** A compiled expression. */
  interface Expression<T> {
    T evaluate(Variables variables);
  }

  /** What an expression can read. The body is parsed once, when an expression first needs it. */
  interface Variables {}
}
