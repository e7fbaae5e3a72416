package dev.squirrelmq.cel;

import com.google.common.primitives.UnsignedLong;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelSourceLocation;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypes;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeFactory;
import dev.squirrelmq.Limits;
import dev.squirrelmq.engine.spi.expression.ExpressionException;
import java.util.regex.Pattern;

/** A compiled expression. */
final class Program {
  static final String CONDITION = "true or false";
  private static final String TEXT = "a string";

  private static final int MOST_NESTING = 64;

  /** Macros add nodes, and some repeat their target. */
  private static final int MOST_NODES = 2 * Limits.EXPRESSION_LENGTH;

  private static final int LONGEST_DETAIL = 300;
  private static final Pattern ERROR_PREFIX = Pattern.compile("^evaluation error( at \\S+)?: ");

  /** The library lists its own names for overloads, such as divide_double, which help no user. */
  private static final Pattern NO_OVERLOAD =
      Pattern.compile("^No matching overload for function '[_@]?(.+?)_?'\\..*");

  private static final String WRONG_TYPES =
      "'$1' does not take values of these types; convert them with double(), int() or string()";

  private static final CelOptions OPTIONS =
      CelOptions.current()
          .enablePrattParser(true)
          .enableHeterogeneousNumericComparisons(true)
          .maxExpressionCodePointSize(Limits.EXPRESSION_LENGTH)
          .maxParseRecursionDepth(MOST_NESTING)
          .maxParseExpressionNodeCount(MOST_NODES)
          .build();

  private static final CelCompiler COMPILER =
      CelCompilerFactory.standardCelCompilerBuilder()
          .setOptions(OPTIONS)
          .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
          .addLibraries(CelExtensions.strings(), CelExtensions.optional())
          .addVar("data", SimpleType.DYN)
          .addVar("topic", SimpleType.STRING)
          .addVar("id", SimpleType.STRING)
          .addVar("tenant", SimpleType.STRING)
          .addVar("orderKey", SimpleType.STRING)
          .addVar("headers", MapType.create(SimpleType.STRING, SimpleType.STRING))
          .addVar("publishedAt", SimpleType.TIMESTAMP)
          .build();

  private static final CelRuntime RUNTIME =
      CelRuntimeFactory.plannerRuntimeBuilder()
          .setOptions(OPTIONS)
          .addLibraries(CelExtensions.strings(), CelExtensions.optional())
          .build();

  /** Its first compilation loads most of the library. */
  private static final Program FIRST = any("[topic].map(word, {word: data.size() > 0})");

  private final CelType resultType;
  private final CelRuntime.Program plan;
  private final CostMeter.Prices prices;

  private Program(CelAbstractSyntaxTree checked) throws CelEvaluationException {
    this.resultType = checked.getResultType();
    this.plan = RUNTIME.createProgram(checked);
    this.prices = CostMeter.Prices.of(checked);
  }

  static Program load() {
    return FIRST;
  }

  static Program condition(String source) {
    return any(source).requireResult(SimpleType.BOOL, CONDITION);
  }

  static Program text(String source) {
    return any(source).requireResult(SimpleType.STRING, TEXT);
  }

  static Program any(String source) {
    try {
      return new Program(
          COMPILER.check(BoundedCompilation.prepare(COMPILER.parse(source).getAst())).getAst());
    } catch (CelValidationException e) {
      throw notCompiled(e.getErrors().get(0));
    } catch (CelEvaluationException e) {
      throw notCompiled(CelIssue.formatError(CelSourceLocation.NONE, detail(e)));
    }
  }

  Object evaluate(MessageVariables variables) {
    try {
      return plan.trace(variables::find, new CostMeter(prices, variables.bodySize()));
    } catch (CostMeter.Stop e) {
      throw new ExpressionException(e.reason());
    } catch (CelEvaluationException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof ExpressionException ofTheBody) {
          throw ofTheBody;
        }
      }
      throw new ExpressionException(summary(e), detail(e));
    }
  }

  String evaluateAsText(MessageVariables variables) {
    Object result = evaluate(variables);
    // Many senders' ids are numbers. A double is refused: two ids could round to the same one.
    if (result instanceof String || result instanceof Long || result instanceof UnsignedLong) {
      return result.toString();
    }
    throw new ExpressionException("the result must be " + TEXT);
  }

  private Program requireResult(CelType type, String wanted) {
    if (!resultType.equals(type) && !resultType.equals(SimpleType.DYN)) {
      throw notCompiled(
          CelIssue.formatError(
              CelSourceLocation.NONE,
              "the result must be " + wanted + ", but its type is " + CelTypes.format(resultType)));
    }
    return this;
  }

  private static ExpressionException notCompiled(CelIssue issue) {
    CelSourceLocation at = issue.getSourceLocation();
    return new ExpressionException(
        "it does not compile",
        "line %d, column %d: %s"
            .formatted(
                Math.max(1, at.getLine()),
                Math.max(0, at.getColumn()) + 1,
                shortened(issue.getMessage().replace(" (in container '')", ""))));
  }

  private static String summary(CelEvaluationException failure) {
    return switch (failure.getErrorCode()) {
      case ATTRIBUTE_NOT_FOUND -> "a field or a key is missing";
      case INDEX_OUT_OF_BOUNDS -> "an index is out of range";
      case DIVIDE_BY_ZERO -> "a number is divided by zero";
      case NUMERIC_OVERFLOW -> "a number is out of range";
      case OVERLOAD_NOT_FOUND, AMBIGUOUS_OVERLOAD -> "a value has the wrong type";
      case BAD_FORMAT -> "a value cannot be converted";
      default -> "a value does not suit its use";
    };
  }

  private static String detail(CelEvaluationException failure) {
    String detail = ERROR_PREFIX.matcher(String.valueOf(failure.getMessage())).replaceFirst("");
    return shortened(NO_OVERLOAD.matcher(detail).replaceFirst(WRONG_TYPES));
  }

  private static String shortened(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST_DETAIL
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_DETAIL)) + "…";
  }
}
