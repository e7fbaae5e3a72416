package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.GET;

import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.AuditQuery;
import dev.squirrelmq.Durations;
import dev.squirrelmq.HistoryQuery;
import java.util.List;

/** What has happened in an app: the audit trail and the history. */
final class PastRoutes {
  private static final String KIND = "kind";
  private static final String NAME = "name";
  private static final String ACTOR = "actor";
  private static final String FROM = "from";
  private static final String TO = "to";
  private static final String STEP = "step";
  private static final String SUBSCRIPTION = "subscription";

  private PastRoutes() {}

  static List<ApiRoute> all() {
    return List.of(
        new ApiRoute(GET, "/v1/audit")
            .query(KIND, NAME, ACTOR, FROM, TO)
            .paged()
            .blocking(PastRoutes::audit),
        new ApiRoute(GET, "/v1/history")
            .query(FROM, TO, STEP, SUBSCRIPTION)
            .blocking(PastRoutes::history));
  }

  private static ApiReply audit(ApiCall call) {
    QueryString query = call.query();
    AuditQuery wanted =
        new AuditQuery(
            query.constant(KIND, AuditEntry.Kind.class),
            query.text(NAME),
            query.text(ACTOR),
            query.instant(FROM),
            query.instant(TO));
    return ListReply.reply(call, paging -> call.squirrel().audit(wanted, paging));
  }

  private static ApiReply history(ApiCall call) {
    QueryString query = call.query();
    String step = query.text(STEP);
    HistoryQuery wanted =
        new HistoryQuery(
            query.instant(FROM),
            query.instant(TO),
            step == null ? null : Durations.parse(STEP, step),
            query.text(SUBSCRIPTION));
    return ApiReply.ok(call.squirrel().history(wanted));
  }
}
