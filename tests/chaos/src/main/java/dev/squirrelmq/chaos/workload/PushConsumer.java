package dev.squirrelmq.chaos.workload;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.squirrelmq.Body;
import dev.squirrelmq.chaos.history.History.Sink;
import dev.squirrelmq.chaos.history.Recorder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** An HTTP server with an endpoint for each push subscription. */
final class PushConsumer implements AutoCloseable {
  private final HttpServer server;
  private final Random random;
  private final Recorder recorder;

  PushConsumer(Random random, Recorder recorder) throws IOException {
    this.random = random;
    this.recorder = recorder;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
    server.start();
  }

  /** Opens an endpoint, and returns its URL. */
  String open(Sink sink) {
    server.createContext("/" + sink, exchange -> receive(sink, exchange));
    return url(sink.toString());
  }

  /** Opens an endpoint that is slow and then fails, so that it never frees a slot for long. */
  String openStuck() {
    Executor later = CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS);
    server.createContext("/stuck", exchange -> later.execute(() -> fail(exchange)));
    return url("stuck");
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void receive(Sink sink, HttpExchange exchange) throws IOException {
    var headers = exchange.getRequestHeaders();
    Body body =
        Body.of(
            exchange.getRequestBody().readAllBytes(),
            String.valueOf(headers.getFirst("Content-Type")));
    Mood mood = Mood.draw(random);
    String id = String.valueOf(headers.getFirst("webhook-id"));
    recorder.add(new Attempt(sink, id, body, "", mood).arrival(0));
    if (mood == Mood.REJECT) {
      exchange.getResponseHeaders().set("Squirrel-Retry", "never");
    }
    exchange.sendResponseHeaders(mood == Mood.TAKE ? 204 : 500, -1);
    exchange.close();
  }

  private static void fail(HttpExchange exchange) {
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      exchange.sendResponseHeaders(500, -1);
    } catch (IOException senderGone) {
      // A fault has ended the node that was waiting.
    }
  }

  private String url(String path) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + path;
  }
}
