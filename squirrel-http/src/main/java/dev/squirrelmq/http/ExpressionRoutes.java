package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.POST;

import dev.squirrelmq.Expressions;
import java.util.List;

/** Trying an expression out. */
final class ExpressionRoutes {
  private ExpressionRoutes() {}

  /**
   * A costly trial waits for its caller's share of the processor, so it keeps off the main pool.
   */
  static List<ApiRoute> all() {
    return List.of(new ApiRoute(POST, "/v1/expressions/try").bulk(ExpressionRoutes::evaluate));
  }

  private static ApiReply evaluate(ApiCall call) {
    return ApiReply.ok(call.squirrel().expressions().evaluate(call.json(Expressions.Trial.class)));
  }
}
