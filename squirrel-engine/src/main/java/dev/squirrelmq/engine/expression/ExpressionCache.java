package dev.squirrelmq.engine.expression;

import dev.squirrelmq.engine.spi.expression.ExpressionLanguage.Expression;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The compiled expressions of one kind that were used last. */
final class ExpressionCache<T> {
  /** In characters. A compiled character takes up to about 100 bytes. */
  private static final long CAPACITY = Runtime.getRuntime().maxMemory() / 2048;

  private final Function<String, Expression<T>> compiler;
  private final Map<String, Expression<T>> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);
  private long characters;

  ExpressionCache(Function<String, Expression<T>> compiler) {
    this.compiler = compiler;
  }

  /** Compiles without the lock, so that no other expression waits for it. */
  Expression<T> get(String source) {
    Expression<T> expression = find(source);
    if (expression == null) {
      expression = compiler.apply(source);
      keep(source, expression);
    }
    return expression;
  }

  private synchronized @Nullable Expression<T> find(String source) {
    return leastRecentFirst.get(source);
  }

  private synchronized void keep(String source, Expression<T> expression) {
    if (leastRecentFirst.put(source, expression) == null) {
      characters += source.length();
    }
    while (characters > CAPACITY) {
      String oldest = leastRecentFirst.keySet().iterator().next();
      leastRecentFirst.remove(oldest);
      characters -= oldest.length();
    }
  }
}
