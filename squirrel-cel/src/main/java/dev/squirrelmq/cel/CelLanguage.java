package dev.squirrelmq.cel;

import dev.squirrelmq.Body;
import dev.squirrelmq.Message;
import dev.squirrelmq.engine.spi.expression.ExpressionException;
import dev.squirrelmq.engine.spi.expression.ExpressionLanguage;

/**
 * CEL with its string and optional-value extensions. This class names no type of the library, so a
 * node without expressions never loads it.
 *
 * @param maxBodySize the largest JSON result, in bytes
 */
public record CelLanguage(int maxBodySize) implements ExpressionLanguage {
  @Override
  public void load() {
    Program.load();
  }

  @Override
  public Expression<Boolean> condition(String source) {
    Program program = Program.condition(source);
    return variables -> {
      if (program.evaluate((MessageVariables) variables) instanceof Boolean result) {
        return result;
      }
      throw new ExpressionException("the result must be " + Program.CONDITION);
    };
  }

  @Override
  public Expression<String> text(String source) {
    Program program = Program.text(source);
    return variables -> program.evaluateAsText((MessageVariables) variables);
  }

  @Override
  public Expression<Body> json(String source) {
    Program program = Program.any(source);
    return variables -> {
      MessageVariables message = (MessageVariables) variables;
      return JsonResult.write(program.evaluate(message), message.data(), maxBodySize);
    };
  }

  @Override
  public Variables variables(Message message) {
    return new MessageVariables(message);
  }
}
