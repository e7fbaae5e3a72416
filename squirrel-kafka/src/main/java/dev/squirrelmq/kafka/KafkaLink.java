package dev.squirrelmq.kafka;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's admin client and producer. It makes them, replaces them, and knows if Kafka is up. */
final class KafkaLink implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(KafkaLink.class);

  private final KafkaClients clients;
  private volatile CompletableFuture<RecordSender> sender = new CompletableFuture<>();
  private volatile @Nullable Boolean up;
  private @Nullable RecordSender open;
  private volatile boolean closed;

  KafkaLink(KafkaClients clients) {
    this.clients = clients;
  }

  /** It fails while the clients cannot be made, as when no host resolves. */
  CompletableFuture<RecordSender> sender() {
    return sender;
  }

  boolean isUp() {
    return Objects.equals(up, true);
  }

  /** False until the first probe has ended. */
  boolean isDown() {
    return Objects.equals(up, false);
  }

  /** Makes the clients if needed, and asks Kafka whether it is there. Calls come one at a time. */
  void probe() {
    try {
      if (open != null && open.isBroken()) {
        reset();
      }
      if (open == null) {
        open = RecordSender.open(clients);
        publish(CompletableFuture.completedFuture(open));
      }
      KafkaClients.await(open.admin().describeCluster().clusterId());
      if (!isUp()) {
        log.info("Connected to Kafka");
      }
      up = true;
    } catch (RuntimeException | LinkageError e) {
      if (open == null) {
        publish(CompletableFuture.failedFuture(e));
      }
      if (!isDown() && !closed) {
        log.warn("Kafka is away: {}", KafkaErrors.text(e));
      }
      up = false;
    }
  }

  /** Closes the clients, so that the next probe makes new ones. Never during a probe. */
  void reset() {
    RecordSender old = open;
    open = null;
    if (old != null) {
      publish(CompletableFuture.failedFuture(new KafkaException("its client starts again")));
      old.close();
    }
  }

  /** May be called while a probe is under way, which then ends at once. */
  @Override
  public void close() {
    closed = true;
    sender.completeExceptionally(new KafkaException("the node is stopping"));
    var unused = sender.thenAccept(RecordSender::close);
  }

  private void publish(CompletableFuture<RecordSender> next) {
    CompletableFuture<RecordSender> waiting = sender;
    sender = next;
    var unused =
        next.handle(
            (made, failure) ->
                failure == null ? waiting.complete(made) : waiting.completeExceptionally(failure));
    if (closed) {
      close();
    }
  }
}
