package dev.squirrelmq.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * An HTTP endpoint that records every request and answers by a script, which may block. It speaks
 * on bare sockets so that a script can misbehave in ways that an HTTP server would prevent.
 */
public final class Receiver implements AutoCloseable {
  private final Listener listener = new Listener();
  private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
  private volatile Function<Request, Response> script;

  private Receiver(Function<Request, Response> script) {
    this.script = script;
  }

  /** One that answers 200. */
  public static Receiver start() {
    return start(request -> Response.ok());
  }

  public static Receiver start(Function<Request, Response> script) {
    var receiver = new Receiver(script);
    receiver.up();
    return receiver;
  }

  public int port() {
    return listener.port();
  }

  /** A URL to push to. Any other path works as well. */
  public String url() {
    return "http://127.0.0.1:" + port() + "/hook";
  }

  /** Replaces the script. */
  public void answer(Function<Request, Response> newScript) {
    script = newScript;
  }

  /** Every request so far, in the order of arrival. */
  public List<Request> requests() {
    return List.copyOf(requests);
  }

  public List<String> ids() {
    return requests.stream().map(Request::id).toList();
  }

  public List<String> bodies() {
    return requests.stream().map(Request::text).toList();
  }

  /** Waits for at least that many requests, and returns all. */
  public List<Request> await(int count) {
    Wait.until(
        () -> requests.size() >= count,
        () -> count + " requests; got " + requests.size() + ": " + firstFew());
    return requests();
  }

  /** Waits for a request that passes the test, and returns the first. */
  public Request await(Predicate<Request> test) {
    Wait.until(() -> requests.stream().anyMatch(test), () -> "a request; got " + firstFew());
    return requests.stream().filter(test).findFirst().orElseThrow();
  }

  /** Closes its connections and refuses new ones. */
  public void down() {
    listener.close();
  }

  /** Listens again, on the same port. */
  public void up() {
    listener.open(this::serve);
  }

  @Override
  public void close() {
    down();
  }

  private List<Request> firstFew() {
    return requests.stream().limit(20).toList();
  }

  private void serve(Socket socket) throws IOException {
    var in = new BufferedInputStream(socket.getInputStream());
    Response response;
    do {
      var request = new Request(in);
      // A test that has seen this request may replace the script at once.
      Function<Request, Response> current = script;
      requests.add(request);
      response = current.apply(request);
      socket.getOutputStream().write(response.text().getBytes(UTF_8));
    } while (!response.closes());
  }
}
