package dev.squirrelmq.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;

/** Writes records without blocking, and only to topics that exist. */
final class RecordSender implements AutoCloseable {
  private static final Duration TRUSTED_FOR = Duration.ofSeconds(2);
  private static final Executor SHORTLY =
      CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS);

  private final Admin admin;
  private final Producer<byte[], byte[]> producer;
  private final Map<String, CompletableFuture<Void>> checks = new ConcurrentHashMap<>();
  private volatile boolean broken;

  private RecordSender(Admin admin, Producer<byte[], byte[]> producer) {
    this.admin = admin;
    this.producer = producer;
  }

  static RecordSender open(KafkaClients clients) {
    Admin admin = clients.admin();
    try {
      return new RecordSender(admin, clients.producer());
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
  }

  Admin admin() {
    return admin;
  }

  /** Whether the producer has met an error after which it takes no more records. */
  boolean isBroken() {
    return broken;
  }

  /**
   * Completes once the producer can write to the topic. The admin client asks first, because the
   * producer's own question would make many brokers create a missing topic.
   */
  CompletableFuture<Void> ready(String topic) {
    CompletableFuture<Void> check = new CompletableFuture<>();
    CompletableFuture<Void> earlier = checks.putIfAbsent(topic, check);
    if (earlier != null) {
      return earlier;
    }
    var options = new DescribeTopicsOptions().timeoutMs((int) KafkaClients.PATIENCE.toMillis());
    var unused =
        KafkaClients.bounded(admin.describeTopics(List.of(topic), options).allTopicNames())
            .thenCompose(
                found -> loadMetadata(topic, System.nanoTime() + KafkaClients.PATIENCE.toNanos()))
            .whenComplete(
                (loaded, failure) -> {
                  if (failure == null) {
                    CompletableFuture.delayedExecutor(TRUSTED_FOR.toMillis(), TimeUnit.MILLISECONDS)
                        .execute(() -> checks.remove(topic));
                    check.complete(null);
                  } else {
                    checks.remove(topic);
                    check.completeExceptionally(failure);
                  }
                });
    return check;
  }

  /** Completes once all in-sync replicas have the record. */
  CompletableFuture<Void> send(ProducerRecord<byte[], byte[]> record) {
    CompletableFuture<Void> written = new CompletableFuture<>();
    try {
      var unused =
          producer.send(
              record,
              (metadata, failure) -> {
                if (failure == null) {
                  written.complete(null);
                } else {
                  written.completeExceptionally(failure);
                }
              });
    } catch (KafkaException | IllegalStateException e) {
      broken = true;
      written.completeExceptionally(e);
    }
    return written;
  }

  /** Records that are under way fail. */
  @Override
  public void close() {
    producer.close(Duration.ZERO);
    admin.close(Duration.ZERO);
  }

  private CompletableFuture<Void> loadMetadata(String topic, long deadline) {
    try {
      producer.partitionsFor(topic);
      return CompletableFuture.completedFuture(null);
    } catch (TimeoutException notYet) {
      return System.nanoTime() - deadline > 0
          ? CompletableFuture.failedFuture(notYet)
          : CompletableFuture.runAsync(() -> {}, SHORTLY)
              .thenCompose(later -> loadMetadata(topic, deadline));
    }
  }
}
