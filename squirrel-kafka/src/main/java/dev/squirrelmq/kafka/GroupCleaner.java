package dev.squirrelmq.kafka;

import dev.squirrelmq.Source;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the offsets that no source reads from any more, so that a later source with the same name
 * begins where its {@code from} says. One thread calls {@link #clean}.
 */
final class GroupCleaner {
  private static final Logger log = LoggerFactory.getLogger(GroupCleaner.class);

  private final KafkaLink link;
  private final ConnectorHost host;
  private final Set<SourceName> ofDeletedApps = ConcurrentHashMap.newKeySet();

  GroupCleaner(KafkaLink link, ConnectorHost host) {
    this.link = link;
    this.host = host;
  }

  void appDeleted(Connector.AppLayout app) {
    Stream.concat(app.sources().keySet().stream(), app.formerSources().stream().map(Source::name))
        .forEach(name -> ofDeletedApps.add(new SourceName(app.app(), name)));
  }

  /** What is left undone is tried again by the next call. */
  void clean(Map<String, Connector.AppLayout> layouts) {
    for (Connector.AppLayout app : layouts.values()) {
      for (Source former : app.formerSources()) {
        if (undo(new SourceName(app.app(), former.name()), layouts)) {
          var unused = host.undone(app.app(), former);
        }
      }
    }
    ofDeletedApps.removeIf(source -> undo(source, layouts));
  }

  private boolean undo(SourceName source, Map<String, Connector.AppLayout> layouts) {
    if (!link.isUp()) {
      return false;
    }
    Connector.AppLayout app = layouts.get(source.app());
    String group = source.group(host.installation());
    try {
      Admin admin = link.sender().join().admin();
      if (app != null && app.sources().get(source.name()) instanceof Source.Kafka current) {
        Set<TopicPartition> unread =
            new HashSet<>(
                KafkaClients.await(
                        admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                    .keySet());
        unread.removeIf(partition -> current.topics().contains(partition.topic()));
        if (!unread.isEmpty()) {
          KafkaClients.await(admin.deleteConsumerGroupOffsets(group, unread).all());
        }
      } else {
        KafkaClients.await(admin.deleteConsumerGroups(List.of(group)).all());
      }
      return true;
    } catch (CompletionException | KafkaException e) {
      Throwable cause = KafkaErrors.root(e);
      if (cause instanceof AuthorizationException) {
        log.warn("The old offsets of the group {} stay in Kafka: {}", group, KafkaErrors.text(e));
        return true;
      }
      // Otherwise another node is still in the group, or Kafka is away.
      return cause instanceof GroupIdNotFoundException;
    }
  }
}
