package dev.squirrelmq.bench.yardstick;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * The limit: Vert.x in, one group commit, Vert.x out. It does no authentication, routing, signing
 * or retrying, and never reads its store. One event loop does all the I/O.
 */
public final class BareRelay {
  private static final int CONCURRENCY = 64;

  private final Context context;
  private final HttpClient client;
  private final RequestOptions push;
  private final @Nullable RelayLog log;
  private long lastId;

  private BareRelay(Vertx vertx, String receiver, @Nullable RelayLog log) {
    this.context = vertx.getOrCreateContext();
    this.client = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(CONCURRENCY));
    this.push =
        new RequestOptions()
            .setMethod(HttpMethod.POST)
            .setAbsoluteURI(receiver)
            .putHeader("Content-Type", "application/json");
    this.log = log;
  }

  /** Takes the port, the receiver's URL and, unless it is to store nothing, a JDBC URL. */
  public static void main(String[] args) throws SQLException {
    Vertx vertx = Vertx.vertx();
    var relay = new BareRelay(vertx, args[1], args.length > 2 ? RelayLog.open(args[2]) : null);
    vertx
        .createHttpServer()
        .requestHandler(request -> request.body().onSuccess(body -> relay.accept(request, body)))
        .listen(Integer.parseInt(args[0]), "127.0.0.1")
        .await();
  }

  private void accept(HttpServerRequest request, Buffer body) {
    long id = ++lastId;
    Runnable answerAndPush =
        () -> {
          request.response().setStatusCode(202).end("{\"id\":\"" + id + "\"}");
          push(id, body);
        };
    if (log == null) {
      answerAndPush.run();
    } else {
      log.published(id, body, () -> context.runOnContext(ignored -> answerAndPush.run()));
    }
  }

  private void push(long id, Buffer body) {
    client
        .request(push)
        .compose(request -> request.send(body))
        .onSuccess(
            reply -> {
              if (log != null) {
                log.delivered(id, reply.statusCode());
              }
            });
  }
}
