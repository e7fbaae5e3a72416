package dev.squirrelmq.cel;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.cel.common.values.CelByteString;
import dev.cel.runtime.CelEvaluationListener;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Ends an evaluation that costs too much time or memory. The cost is counted and not timed, so an
 * expression has the same outcome on a busy node as on an idle one.
 *
 * <p>Each value costs its size when it is produced, which pays for any function that is linear in
 * its arguments. The other functions are paid for before they run, and so is each turn of a loop.
 */
final class CostMeter implements CelEvaluationListener {
  /** The variable in which a macro collects its result. */
  static final String ACCUMULATOR = "@result";

  private static final long BUDGET = 250_000;
  private static final long BUDGET_PER_BODY_BYTE = 4;

  private static final int STEP = 8;
  private static final int LOGICAL_STEP = 48;
  private static final int VALUE = 2;
  private static final int CHARACTERS_PER_UNIT = 4;
  private static final int COMPARISONS_PER_UNIT = 8;
  private static final int FORMAT_CLAUSE = 100;
  private static final int REGEX_COMPILATION = 16;

  private static final Set<String> LOGICAL = Set.of("_||_", "_&&_");
  private static final Set<String> SUPERLINEAR =
      Set.of("contains", "indexOf", "lastIndexOf", "split", "replace", "join", "format", "matches");

  private final Prices prices;
  private final Map<Long, Object> arguments = new HashMap<>();
  private long left;

  CostMeter(Prices prices, int bodySize) {
    this.prices = prices;
    this.left = BUDGET + BUDGET_PER_BODY_BYTE * bodySize;
  }

  @Override
  public void callback(CelExpr node, Object value) {
    // A macro's list grows in place, and each item has been paid for.
    if (!isAccumulation(node)) {
      chargeForSize(value);
    }
    charge(prices.turns().getOrDefault(node.id(), 0L));
    Call call = prices.calls().get(node.id());
    if (call != null) {
      arguments.put(node.id(), value);
      if (call.argumentIds().get(call.argumentIds().size() - 1) == node.id()) {
        charge(price(call));
      }
    }
  }

  private static boolean isAccumulation(CelExpr node) {
    return isAccumulator(node)
        || (node.getKind() == CelExpr.ExprKind.Kind.CALL
            && node.call().args().stream().anyMatch(CostMeter::isAccumulator));
  }

  private static boolean isAccumulator(CelExpr node) {
    return node.getKind() == CelExpr.ExprKind.Kind.IDENT && node.ident().name().equals(ACCUMULATOR);
  }

  private void chargeForSize(Object value) {
    charge(VALUE);
    if (value instanceof String text) {
      charge(text.length() / CHARACTERS_PER_UNIT);
    } else if (value instanceof Map<?, ?> map) {
      map.keySet().forEach(this::chargeForSize);
      map.values().forEach(this::chargeForSize);
    } else if (value instanceof Collection<?> list) {
      list.forEach(this::chargeForSize);
    } else if (value instanceof Optional<?> optional) {
      optional.ifPresent(this::chargeForSize);
    } else if (value instanceof CelByteString bytes) {
      charge(bytes.size() / CHARACTERS_PER_UNIT);
    }
  }

  /** The worst case of a call whose arguments are known. The target counts as the first. */
  private long price(Call call) {
    long first = length(call, 0);
    long second = length(call, 1);
    long search = first * second / COMPARISONS_PER_UNIT;
    long pieces = first / Math.max(1, second) + 1;
    return switch (call.function()) {
      case "split" -> search + pieces;
      case "replace" -> search + pieces * length(call, 2) / CHARACTERS_PER_UNIT;
      case "join" -> first * second / CHARACTERS_PER_UNIT;
      case "format" -> second * FORMAT_CLAUSE;
      case "matches" ->
          RegexSize.of(text(call, 1)) * (REGEX_COMPILATION + first / CHARACTERS_PER_UNIT);
      default -> search;
    };
  }

  private long length(Call call, int index) {
    return argument(call, index) instanceof Collection<?> list
        ? list.size()
        : text(call, index).length();
  }

  private String text(Call call, int index) {
    return argument(call, index) instanceof String text ? text : "";
  }

  private Object argument(Call call, int index) {
    List<Long> ids = call.argumentIds();
    return index < ids.size() ? arguments.getOrDefault(ids.get(index), "") : "";
  }

  private void charge(long cost) {
    left -= cost;
    if (left < 0) {
      throw new Stop("it costs more than an expression may");
    }
  }

  /**
   * What is known of an expression's cost before it runs.
   *
   * @param turns the cost of one turn of each loop, by the id of its condition
   * @param calls the calls of functions that are not linear, by the ids of their arguments
   */
  record Prices(Map<Long, Long> turns, Map<Long, Call> calls) {
    static Prices of(CelAbstractSyntaxTree tree) {
      Prices prices = new Prices(new HashMap<>(), new HashMap<>());
      CelNavigableAst.fromAst(tree)
          .getRoot()
          .allNodes()
          .map(CelNavigableExpr::expr)
          .forEach(prices::add);
      return prices;
    }

    /** Each logical operator can carry on after a failure, and a failure is slow. */
    private static long price(CelExpr step) {
      return step.getKind() == CelExpr.ExprKind.Kind.CALL
              && LOGICAL.contains(step.call().function())
          ? LOGICAL_STEP
          : STEP;
    }

    private void add(CelExpr node) {
      if (node.getKind() == CelExpr.ExprKind.Kind.COMPREHENSION) {
        // A step that fails reports no value, so all steps are paid for in advance.
        long turn =
            CelNavigableExpr.fromExpr(node.comprehension().loopStep())
                .allNodes()
                .mapToLong(step -> price(step.expr()))
                .sum();
        turns.put(node.comprehension().loopCondition().id(), turn);
      } else if (node.getKind() == CelExpr.ExprKind.Kind.CALL
          && SUPERLINEAR.contains(node.call().function())) {
        List<Long> ids = new ArrayList<>();
        node.call().target().ifPresent(target -> ids.add(target.id()));
        node.call().args().forEach(argument -> ids.add(argument.id()));
        ids.forEach(id -> calls.put(id, new Call(node.call().function(), ids)));
      }
    }
  }

  record Call(String function, List<Long> argumentIds) {}

  /** An {@link Error}, because CEL's {@code ||} and {@code &&} carry on after an exception. */
  static final class Stop extends Error {
    private static final long serialVersionUID = 1;

    Stop(String reason) {
      super(reason, null, false, false);
    }

    String reason() {
      return String.valueOf(getMessage());
    }
  }
}
