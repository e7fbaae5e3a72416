package dev.squirrelmq.chaos.system;

import dev.squirrelmq.chaos.history.Recorder;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.NodeProcess;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** One node on SQLite, or two on a database server and RabbitMQ. */
public record Deployment(List<Member> members, Optional<Backing> backing) implements AutoCloseable {
  public static Deployment sqlite(Recorder recorder) {
    return ready(List.of(new Member(NodeProcess.builder(), recorder)), Optional.empty());
  }

  public static Deployment postgres(Recorder recorder, Duration roundTrip, int brokers) {
    return cluster(recorder, Backing.start(() -> DatabaseServers.postgres(roundTrip), brokers));
  }

  public static Deployment mySql(Recorder recorder, Duration roundTrip, int brokers) {
    return cluster(recorder, Backing.start(() -> DatabaseServers.mySql(roundTrip), brokers));
  }

  private static Deployment cluster(Recorder recorder, Backing backing) {
    NodeProcess.Builder node =
        NodeProcess.builder()
            .database(backing.database().newNodeDatabase())
            .rabbitMq(backing.rabbitMq().nodes().get(0))
            .setting("squirrel.rabbitmq.url", backing.brokerUrl());
    return ready(
        List.of(new Member(node, recorder), new Member(node, recorder)), Optional.of(backing));
  }

  private static Deployment ready(List<Member> members, Optional<Backing> backing) {
    members.forEach(member -> member.node.awaitReady());
    return new Deployment(members, backing);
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
  }
}
