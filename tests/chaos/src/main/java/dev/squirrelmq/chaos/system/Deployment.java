package dev.squirrelmq.chaos.system;

import dev.squirrelmq.chaos.history.Recorder;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Kafka;
import dev.squirrelmq.testbed.NodeProcess;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** One node on SQLite, or two on a database server and RabbitMQ. Either may have Kafka. */
public record Deployment(List<Member> members, Optional<Backing> backing, Optional<Kafka> kafka)
    implements AutoCloseable {
  public static Deployment sqlite(Recorder recorder, Optional<Kafka> kafka) {
    return ready(1, NodeProcess.builder(), recorder, Optional.empty(), kafka);
  }

  public static Deployment postgres(
      Recorder recorder, Duration roundTrip, int brokers, Optional<Kafka> kafka) {
    return cluster(
        recorder, Backing.start(() -> DatabaseServers.postgres(roundTrip), brokers), kafka);
  }

  public static Deployment mySql(
      Recorder recorder, Duration roundTrip, int brokers, Optional<Kafka> kafka) {
    return cluster(recorder, Backing.start(() -> DatabaseServers.mySql(roundTrip), brokers), kafka);
  }

  private static Deployment cluster(Recorder recorder, Backing backing, Optional<Kafka> kafka) {
    NodeProcess.Builder node =
        NodeProcess.builder()
            .database(backing.database().newNodeDatabase())
            .rabbitMq(backing.rabbitMq().nodes().get(0))
            .setting("squirrel.rabbitmq.url", backing.brokerUrl());
    return ready(2, node, recorder, Optional.of(backing), kafka);
  }

  private static Deployment ready(
      int nodes,
      NodeProcess.Builder node,
      Recorder recorder,
      Optional<Backing> backing,
      Optional<Kafka> kafka) {
    kafka.ifPresent(broker -> node.kafka(broker.proxiedServers()));
    List<Member> members = Stream.generate(() -> new Member(node, recorder)).limit(nodes).toList();
    members.forEach(member -> member.node.awaitReady());
    return new Deployment(members, backing, kafka);
  }

  public Member any(Random random) {
    return members.get(random.nextInt(members.size()));
  }

  public Api admin() {
    return members.get(0).admin();
  }

  @Override
  public void close() {
    members.forEach(Member::close);
    backing.ifPresent(Backing::close);
    kafka.ifPresent(Kafka::close);
  }
}
