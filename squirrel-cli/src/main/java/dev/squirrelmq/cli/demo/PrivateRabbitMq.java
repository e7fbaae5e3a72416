package dev.squirrelmq.cli.demo;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.squirrelmq.Body;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A broker of the demo's own, run by the script that also runs the tests' servers. */
public final class PrivateRabbitMq implements AutoCloseable {
  private static final int PORTS = 4;

  /** Long enough to install RabbitMQ first. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private static final Duration LONGEST_STOP = Duration.ofSeconds(20);

  private final int port = freePorts();
  private final Path log;
  private final Process process;
  private @Nullable Connection connection;

  /** Starts the broker, after installing it if need be, and does not wait for it. */
  public PrivateRabbitMq(Path script, Path folder) throws IOException {
    log = Files.createDirectories(folder).resolve("log");
    process =
        new ProcessBuilder(script.toString(), "run", "rabbitmq", folder.toString(), "" + port)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
  }

  public String url() {
    return "amqp://guest:guest@127.0.0.1:" + port;
  }

  /** Waits until the broker takes connections, or {@code stop} is complete. */
  public void awaitReady(CompletableFuture<Void> stop) throws IOException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!accepts()) {
      DemoEnvironment.pause(stop, Duration.ofMillis(200));
      if (!process.isAlive() || System.nanoTime() - deadline > 0) {
        List<String> said = Files.readString(log).strip().lines().toList();
        throw new DemoFailure(
            "RabbitMQ did not start: "
                + (said.isEmpty() ? "it said nothing" : said.get(said.size() - 1)));
      }
    }
  }

  /** Feeds a service from a queue, with the stock client, and passes its receipts on. */
  void consume(String queue, Inlet receipts, DemoEnvironment.Service service) {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost("127.0.0.1");
    factory.setPort(port);
    try {
      connection = factory.newConnection();
      Channel channel = connection.createChannel();
      channel.basicConsume(
          queue,
          (consumer, delivery) -> {
            Map<String, Object> headers = delivery.getProperties().getHeaders();
            long tag = delivery.getEnvelope().getDeliveryTag();
            DemoEnvironment.Answer answer =
                service.receive(
                    String.valueOf(headers.get("squirrel-topic")),
                    Integer.parseInt(String.valueOf(headers.get("squirrel-attempt"))),
                    Body.of(delivery.getBody(), Body.JSON));
            if (answer.equals(DemoEnvironment.Answer.OK)) {
              Futures.await(receipts.ack(List.of(String.valueOf(headers.get("squirrel-receipt")))));
              channel.basicAck(tag, false);
            } else {
              // The queue's dead-letter exchange hands it back to Squirrel's retry policy.
              channel.basicReject(tag, false);
            }
          },
          consumer -> {});
    } catch (IOException | TimeoutException e) {
      throw new DemoFailure(
          "the queue " + queue + " cannot be read: " + requireNonNullElse(e.getCause(), e));
    }
  }

  /** Ends the consumer, which must not outlive the node that it sends receipts to. */
  public void stopConsuming() {
    if (connection != null) {
      connection.abort();
    }
  }

  @Override
  public void close() {
    List<ProcessHandle> helpers = process.descendants().toList();
    // Its data is thrown away, so there is nothing that a clean stop would save.
    process.destroyForcibly().onExit().orTimeout(LONGEST_STOP.toSeconds(), TimeUnit.SECONDS).join();
    helpers.forEach(ProcessHandle::destroy);
  }

  private boolean accepts() {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  /** Finds consecutive free ports below the ephemeral range, and returns the first. */
  private static int freePorts() {
    return new Random()
        .ints(1000, 15_000, 20_000 - PORTS)
        .filter(first -> IntStream.range(first, first + PORTS).allMatch(PrivateRabbitMq::free))
        .findFirst()
        .orElseThrow(() -> new DemoFailure("no free ports for RabbitMQ"));
  }

  private static boolean free(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }
}
