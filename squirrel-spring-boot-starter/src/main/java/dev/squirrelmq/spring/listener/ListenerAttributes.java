package dev.squirrelmq.spring.listener;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Durations;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.spring.setup.CommaLists;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanExpressionException;
import org.springframework.beans.factory.config.BeanExpressionContext;
import org.springframework.beans.factory.config.BeanExpressionResolver;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.Environment;
import org.springframework.util.NumberUtils;

/**
 * Reads an annotation's text attributes, with their placeholders and expressions. An empty
 * attribute counts as unset. A wrong value throws {@link SquirrelException.Invalid}, which names
 * the attribute.
 */
record ListenerAttributes(ConfigurableBeanFactory beans, Environment environment) {
  private static final Pattern ONE_PLACEHOLDER = Pattern.compile("\\$\\{([^:{}]+)(:[^{}]*)?}");

  /** Each attribute may give several items: with commas, as a YAML list, or by an expression. */
  List<String> list(String name, String[] attributes) {
    return CommaLists.split(Stream.of(attributes).flatMap(attribute -> values(name, attribute)));
  }

  String text(String name, String attribute) {
    List<String> values = values(name, attribute).toList();
    if (values.size() > 1) {
      throw Rules.broken(name, attribute, "must give one value, but gives " + values.size());
    }
    return values.isEmpty() ? "" : values.get(0).strip();
  }

  @Nullable Duration duration(String name, String attribute) {
    String text = text(name, attribute);
    return text.isEmpty() ? null : Durations.parse(name, text);
  }

  <N extends Number> @Nullable N number(String name, String attribute, Class<N> type) {
    String text = text(name, attribute);
    try {
      return text.isEmpty() ? null : NumberUtils.parseNumber(text, type);
    } catch (NumberFormatException e) {
      throw Rules.broken(
          name, text, type == Integer.class ? "must be a whole number" : "must be a number");
    }
  }

  private Stream<String> values(String name, String attribute) {
    try {
      return flatten(evaluate(attribute));
    } catch (IllegalArgumentException | BeanExpressionException e) {
      String reason = requireNonNullElse(e.getCause(), e).getMessage();
      throw Rules.broken(name, attribute, "cannot be resolved: " + reason);
    }
  }

  private @Nullable Object evaluate(String attribute) {
    Matcher placeholder = ONE_PLACEHOLDER.matcher(attribute);
    // Spring's placeholders do not see a YAML list, and would silently take their default.
    if (placeholder.matches() && environment.containsProperty(placeholder.group(1) + "[0]")) {
      return Binder.get(environment)
          .bind(
              ConfigurationPropertyName.adapt(placeholder.group(1), '.'),
              Bindable.listOf(String.class))
          .get();
    }
    String text =
        environment.resolveRequiredPlaceholders(
            requireNonNullElse(beans.resolveEmbeddedValue(attribute), ""));
    BeanExpressionResolver expressions = beans.getBeanExpressionResolver();
    return expressions == null
        ? text
        : expressions.evaluate(text, new BeanExpressionContext(beans, null));
  }

  private static Stream<String> flatten(@Nullable Object value) {
    if (value instanceof Object[] array) {
      return Stream.of(array).flatMap(ListenerAttributes::flatten);
    }
    if (value instanceof Collection<?> items) {
      return items.stream().flatMap(ListenerAttributes::flatten);
    }
    return Stream.ofNullable(value).map(Object::toString);
  }
}
