package dev.squirrelmq.cel;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExprConverter;
import dev.cel.common.navigation.CelNavigableMutableExpr;
import java.util.List;

/** Wraps in {@code dyn()} the parts of an expression whose compilation could cost without bound. */
final class BoundedCompilation {
  private long lastId;

  private BoundedCompilation(long lastId) {
    this.lastId = lastId;
  }

  static CelAbstractSyntaxTree prepare(CelAbstractSyntaxTree parsed) {
    CelMutableExpr root = CelMutableExprConverter.fromCelExpr(parsed.getExpr());
    List<CelMutableExpr> nodes =
        CelNavigableMutableExpr.fromExpr(root)
            .allNodes()
            .map(CelNavigableMutableExpr::expr)
            .toList();
    BoundedCompilation rewrite =
        new BoundedCompilation(nodes.stream().mapToLong(CelMutableExpr::id).max().orElseThrow());
    for (CelMutableExpr node : nodes) {
      if (node.getKind() == CelExpr.ExprKind.Kind.COMPREHENSION) {
        rewrite.hideVariableType(node.comprehension());
      } else if (node.getKind() == CelExpr.ExprKind.Kind.CALL) {
        rewrite.deferRegex(node.call());
      }
    }
    return CelAbstractSyntaxTree.newParsedAst(
        CelMutableExprConverter.fromMutableExpr(root), parsed.getSource());
  }

  /** Otherwise each {@code .map(x, {x: x})} in a chain would double the size of a type. */
  private void hideVariableType(CelMutableExpr.CelMutableComprehension macro) {
    if (macro.accuVar().equals(CostMeter.ACCUMULATOR)) {
      macro.setIterRange(dynamic(macro.iterRange()));
    } else {
      // optMap and optFlatMap keep their variable in the accumulator.
      macro.setAccuInit(dynamic(macro.accuInit()));
    }
  }

  /** CEL would compile a constant regular expression at once, before the meter has seen it. */
  private void deferRegex(CelMutableExpr.CelMutableCall call) {
    int last = call.args().size() - 1;
    if (call.function().equals("matches") && last >= 0) {
      call.setArg(last, dynamic(call.args().get(last)));
    }
  }

  private CelMutableExpr dynamic(CelMutableExpr value) {
    return CelMutableExpr.ofCall(++lastId, CelMutableExpr.CelMutableCall.create("dyn", value));
  }
}
