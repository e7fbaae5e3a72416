package dev.squirrelmq.http;

import dev.squirrelmq.Futures;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.Gateway;
import dev.squirrelmq.engine.auth.Caller;
import io.vertx.core.Context;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One request from its headers to its reply: find the route, authenticate, find room, read the
 * body, call, answer. No byte of a body is kept for a caller without a valid token.
 */
final class Exchange {
  /** Larger bodies are parsed off the event loop. */
  private static final int QUICKLY_PARSED = 256 * 1024;

  /** Whose share a route's own token uses. No app can have this name. */
  private static final Caller OWN_TOKEN = Caller.admin("");

  private final HttpServerRequest request;
  private final Link link;
  private final Context context;
  private final Thread loop = Thread.currentThread();
  private final Capacity capacity;
  private final Upload upload;
  private final CompletableFuture<@Nullable Void> clientGone = new CompletableFuture<>();
  private @Nullable Allowance allowance;

  Exchange(HttpServerRequest request, Link link, Context context, Capacity capacity) {
    this.request = request;
    this.link = link;
    this.context = context;
    this.capacity = capacity;
    this.upload = new Upload(request, link);
    link.requestBegan();
  }

  void run(Routes routes, Gateway gateway) {
    if (request.response().writeQueueFull()) {
      // It sends requests without reading the replies, which would pile up here.
      upload.pause();
      link.waitForClient();
      request
          .response()
          .drainHandler(
              drained -> {
                request.response().drainHandler(null);
                link.waitForNode();
                run(routes, gateway);
              });
      return;
    }
    request.response().closeHandler(closed -> clientGone.complete(null));
    CompletableFuture<Reply> reply = Futures.of(() -> dispatch(routes, gateway));
    var unused =
        onLoop(reply.exceptionally(Problems::reply))
            .thenAccept(this::answer)
            .exceptionally(this::abort);
  }

  void refuse(SquirrelException refusal) {
    upload.abandon();
    answer(Problems.reply(refusal));
  }

  private CompletableFuture<Reply> dispatch(Routes routes, Gateway gateway) {
    Head head = new Head(request);
    link.headWas(head.bytes());
    head.requireFewHeaders();
    Routes.Match match = routes.find(head);
    Route route = match.route();
    if (route.open != null) {
      return CompletableFuture.completedFuture(route.open.apply(head));
    }
    String token = head.token();
    CompletableFuture<Squirrel> signedIn =
        route.ownToken.test(token)
            ? CompletableFuture.completedFuture(null)
            : gateway.authenticate(token, head.app());
    return onLoop(signedIn)
        .thenCompose(
            squirrel -> {
              Caller caller = squirrel == null ? OWN_TOKEN : gateway.callerOf(squirrel);
              Allowance room = new Allowance(capacity, caller, head.bytes());
              allowance = room;
              link.authenticated();
              return receive(route, caller, new Call(head, match, squirrel, room, clientGone));
            });
  }

  private CompletableFuture<Reply> receive(Route route, Caller caller, Call call) {
    RequestBody body = call.requestBody();
    return onLoop(call.allowance().cover(body.announcedSize()))
        .thenCompose(room -> upload.read(body, clientGone))
        .thenCompose(
            read -> {
              FairPool pool =
                  switch (route.work) {
                    case BLOCKING -> capacity.calls;
                    case BULK -> capacity.bulk;
                    case ASYNCHRONOUS ->
                        body.isCompressed() || body.size() > QUICKLY_PARSED
                            ? capacity.parsing
                            : null;
                  };
              return pool == null
                  ? route.handler.apply(call)
                  : CompletableFuture.completedFuture(call)
                      .thenComposeAsync(route.handler, pool.of(caller));
            });
  }

  private void answer(Reply reply) {
    Reply affordable = reply;
    if (allowance != null && request.method().equals(HttpMethod.GET) && reply.status() == 200) {
      try {
        allowance.coverNow(reply.length());
      } catch (SquirrelException noRoom) {
        affordable = Problems.reply(noRoom);
      }
    }
    request.headers().clear();
    boolean reusable = upload.discardRest();
    new Download(request, link, context, affordable, reusable, this::finish).start();
  }

  private void finish() {
    release();
    upload.whenEnded(link::requestFinished);
  }

  private @Nullable Void abort(Throwable failure) {
    Problems.log(failure);
    release();
    link.close();
    return null;
  }

  private void release() {
    if (allowance != null) {
      allowance.release();
      allowance = null;
    }
  }

  /** The same result on the event loop. The body waits meanwhile, or it would go unread. */
  private <T extends @Nullable Object> CompletableFuture<T> onLoop(CompletableFuture<T> future) {
    if (future.isDone()) {
      return future;
    }
    upload.pause();
    CompletableFuture<T> here = new CompletableFuture<>();
    var unused =
        future.whenCompleteAsync(
            (result, failure) -> {
              if (failure == null) {
                here.complete(result);
              } else {
                here.completeExceptionally(failure);
              }
            },
            this::runOnLoop);
    return here;
  }

  private void runOnLoop(Runnable task) {
    if (Thread.currentThread().equals(loop)) {
      task.run();
    } else {
      context.runOnContext(now -> task.run());
    }
  }
}
