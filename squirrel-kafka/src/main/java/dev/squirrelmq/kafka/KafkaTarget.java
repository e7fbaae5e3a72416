package dev.squirrelmq.kafka;

import dev.squirrelmq.Rules;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.connector.Outbound;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** One subscription's way to its topic. */
final class KafkaTarget implements Target {
  private final KafkaLink link;
  private final String subscription;
  private final String topic;

  /** Each list waits for the one before it, so that records reach the producer in their order. */
  private CompletableFuture<?> previous = CompletableFuture.completedFuture(null);

  KafkaTarget(KafkaLink link, Endpoint endpoint) {
    this.link = link;
    this.subscription = endpoint.subscription();
    this.topic = endpoint.target(TargetSettings.Kafka.class).topic();
  }

  @Override
  public List<CompletionStage<Outcome>> send(List<Outbound> deliveries) {
    CompletableFuture<RecordSender> ready =
        link.sender().thenCompose(sender -> sender.ready(topic).thenApply(checked -> sender));
    CompletableFuture<List<CompletableFuture<Outcome>>> started =
        previous
            .thenCompose(earlier -> ready)
            .handle(
                (sender, failure) ->
                    deliveries.stream()
                        .map(
                            outbound ->
                                failure == null
                                    ? write(sender, outbound)
                                    : CompletableFuture.completedFuture(notReady(failure)))
                        .toList());
    previous = started.handle((outcomes, failure) -> null);
    return IntStream.range(0, deliveries.size())
        .<CompletionStage<Outcome>>mapToObj(i -> started.thenCompose(outcomes -> outcomes.get(i)))
        .toList();
  }

  private CompletableFuture<Outcome> write(RecordSender sender, Outbound outbound) {
    return sender
        .send(OutboundRecords.of(topic, subscription, outbound))
        .handle(
            (written, failure) ->
                failure == null ? new Outcome.HandedOff() : KafkaErrors.outcome(failure));
  }

  private Outcome notReady(Throwable failure) {
    return KafkaErrors.root(failure) instanceof UnknownTopicOrPartitionException
        ? new Outcome.Failed(
            Outcome.Kind.REFUSED, "the Kafka topic " + Rules.quote(topic) + " does not exist")
        : KafkaErrors.outcome(failure);
  }
}
