package dev.squirrelmq.http;

import dev.squirrelmq.Futures;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.Gateway;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.webhook.WebhookCall;
import io.vertx.core.Context;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One request from its headers to its reply: authenticate, reserve memory, read the body, run the
 * handler, write the reply. No byte of a body is kept for a caller without a valid token, except by
 * a webhook source, which needs the body to check its signature.
 */
final class HttpExchange {
  /** Larger bodies are parsed off the event loop. */
  private static final int QUICKLY_PARSED = 256 * 1024;

  /** The caller that a route's own token is counted as. No app can have this name. */
  private static final Caller OWN_TOKEN = Caller.admin("");

  private final HttpServerRequest request;
  private final ClientConnection client;
  private final Context context;
  private final Thread loop = Thread.currentThread();
  private final HttpCapacity capacity;
  private final UnverifiedBodies unverified;
  private final BodyReader bodyReader;
  private final CompletableFuture<@Nullable Void> clientGone = new CompletableFuture<>();
  private @Nullable MemoryReservation memory;

  HttpExchange(
      HttpServerRequest request,
      ClientConnection client,
      Context context,
      HttpCapacity capacity,
      UnverifiedBodies unverified) {
    this.request = request;
    this.client = client;
    this.context = context;
    this.capacity = capacity;
    this.unverified = unverified;
    this.bodyReader = new BodyReader(request, client);
    client.requestBegan();
  }

  void run(ApiRoute route, Gateway gateway) {
    if (request.response().writeQueueFull()) {
      // The client sends requests without reading the replies, which would pile up here.
      bodyReader.pause();
      client.waitForClient();
      request
          .response()
          .drainHandler(
              drained -> {
                request.response().drainHandler(null);
                client.waitForNode();
                run(route, gateway);
              });
      return;
    }
    request.response().closeHandler(closed -> clientGone.complete(null));
    CompletableFuture<ApiReply> reply = Futures.of(() -> dispatch(route, gateway));
    var unused =
        onLoop(reply.exceptionally(Problems::reply))
            .thenAccept(this::answer)
            .exceptionally(this::abort);
  }

  void refuse(SquirrelException refusal) {
    bodyReader.abandon();
    answer(Problems.reply(refusal));
  }

  private CompletableFuture<ApiReply> dispatch(ApiRoute route, Gateway gateway) {
    RequestHead head = new RequestHead(request);
    client.headWas(head.bytes());
    head.requireFewHeaders();
    if (route.open != null) {
      return route.open.apply(head);
    }
    if (route.isWebhook) {
      return onLoop(gateway.openWebhook(WebhookRoutes.request(head)))
          .thenCompose(call -> receiveWebhook(route, head, call));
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
              MemoryReservation room = new MemoryReservation(capacity, caller, head.bytes());
              memory = room;
              client.authenticated();
              return receive(route, caller, new ApiCall(head, route, squirrel, room, clientGone));
            });
  }

  private CompletableFuture<ApiReply> receive(ApiRoute route, Caller caller, ApiCall call) {
    RequestBody body = call.requestBody();
    return onLoop(call.memory().cover(body.announcedSize()))
        .thenCompose(room -> bodyReader.read(body::append, clientGone))
        .thenCompose(
            read -> {
              FairPool pool =
                  switch (route.execution) {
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

  private CompletableFuture<ApiReply> receiveWebhook(
      ApiRoute route, RequestHead head, WebhookCall call) {
    WebhookBody body = new WebhookBody(call, route.bodyLimit, unverified, bodyReader::fail);
    return Futures.of(
            () -> {
              body.begin(head);
              return bodyReader.read(body::append, clientGone);
            })
        .whenComplete((read, failure) -> unverified.remove(body))
        .thenCompose(
            read -> {
              Caller source = call.verify();
              byte[] bytes = body.take();
              MemoryReservation room = new MemoryReservation(capacity, source, head.bytes());
              memory = room;
              room.coverNow(bytes.length);
              client.authenticated();
              return call.publish(bytes);
            })
        .whenComplete(
            (reply, failure) -> {
              body.drop();
              if (failure != null && Futures.cause(failure) instanceof SquirrelException refusal) {
                call.refused(refusal);
              }
            })
        .thenApply(WebhookRoutes::reply);
  }

  private void answer(ApiReply reply) {
    ApiReply affordable = reply;
    if (memory != null && request.method().equals(HttpMethod.GET) && reply.status() == 200) {
      try {
        memory.coverNow(reply.length());
      } catch (SquirrelException noRoom) {
        affordable = Problems.reply(noRoom);
      }
    }
    request.headers().clear();
    boolean reusable = bodyReader.discardRest();
    new ReplyWriter(request, client, context, affordable, reusable, this::finish).start();
  }

  private void finish() {
    release();
    bodyReader.whenEnded(client::requestFinished);
  }

  private @Nullable Void abort(Throwable failure) {
    Problems.log(failure);
    release();
    client.close();
    return null;
  }

  private void release() {
    if (memory != null) {
      memory.release();
      memory = null;
    }
  }

  /** Moves a result to the event loop. The body is paused meanwhile, so that none of it is lost. */
  private <T extends @Nullable Object> CompletableFuture<T> onLoop(CompletableFuture<T> future) {
    if (future.isDone()) {
      return future;
    }
    bodyReader.pause();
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
