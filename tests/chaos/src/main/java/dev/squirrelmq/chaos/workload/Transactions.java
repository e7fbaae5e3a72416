package dev.squirrelmq.chaos.workload;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.Body;
import dev.squirrelmq.Message;
import dev.squirrelmq.chaos.history.History.Fate;
import dev.squirrelmq.chaos.history.History.Sent;
import dev.squirrelmq.chaos.history.History.Sink;
import dev.squirrelmq.chaos.history.Recorder;
import dev.squirrelmq.chaos.system.Deployment;
import dev.squirrelmq.client.SquirrelClient;
import dev.squirrelmq.client.inbox.JdbcInbox;
import dev.squirrelmq.client.jdbc.DatabaseException;
import dev.squirrelmq.client.listener.Listener;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.testbed.Database;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A service that publishes through the outbox and listens through the inbox. In a cluster its
 * database is on the server that the faults kill.
 */
final class Transactions implements AutoCloseable {
  static final String TOPIC = "to.inbox";

  private static final int ORDER_KEYS = 50;

  private record Tried(int number, long checksum, String orderKey, long at) {}

  private final Sink sink;
  private final Random random;
  private final Recorder recorder;
  private final Queue<Tried> tried = new ConcurrentLinkedQueue<>();
  private final HikariDataSource pool;
  private final SquirrelClient client;
  private final Outbox outbox;
  private final JdbcInbox inbox;
  private final Listener listener;

  Transactions(Deployment deployment, String token, Sink sink, Random random, Recorder recorder) {
    this.sink = sink;
    this.random = random;
    this.recorder = recorder;
    Database database =
        deployment
            .backing()
            .map(backing -> backing.database().newServiceDatabase())
            .orElseGet(() -> new Database("jdbc:h2:mem:" + UUID.randomUUID(), "sa", ""));
    pool = pool(database);
    database.execute("create table produced (number int)");
    database.execute("create table effect (number int)");
    client =
        SquirrelClient.builder(deployment.any(random).url(), token)
            .timeout(Duration.ofSeconds(5))
            .build();
    outbox = Outbox.builder(client, pool).name("orders").start();
    inbox = JdbcInbox.builder(client, pool).start();
    listener =
        Listener.builder(client, sink.name())
            .concurrency(4, 4)
            .lease(PullConsumer.LEASE)
            .start((delivery, acknowledgement) -> consume(delivery.message()));
  }

  /** Runs one transaction, and rolls one in ten back. */
  void produce() throws InterruptedException {
    Thread.sleep(40);
    int number = recorder.nextNumber();
    Body body = Payload.of(number, random);
    String orderKey = "outbox-" + random.nextInt(ORDER_KEYS);
    tried.add(new Tried(number, Payload.checksum(body), orderKey, System.currentTimeMillis()));
    try {
      outbox.transaction(
          (connection, squirrel) -> {
            insert(connection, "produced", number);
            squirrel.publish(TOPIC, body, message -> message.orderKey(orderKey));
            if (random.nextInt(10) == 0) {
              throw new SQLException("failing on purpose");
            }
          });
    } catch (SQLException | DatabaseException notKnownToBeCommitted) {
      // Even a failed commit may have gone through. In the end the table tells.
    }
  }

  /** Records each transaction's message, with the fate that the producer's own table shows. */
  void recordCommits() throws SQLException {
    Set<Integer> committed = count("produced").keySet();
    for (Tried it : tried) {
      recorder.add(
          new Sent(
              it.number(),
              committed.contains(it.number()) ? Fate.ACCEPTED : Fate.ROLLED_BACK,
              List.of(),
              List.of(sink),
              it.checksum(),
              it.orderKey(),
              it.at(),
              it.at()));
    }
  }

  Map<Integer, Integer> effects() throws SQLException {
    return count("effect");
  }

  @Override
  public void close() {
    listener.close();
    outbox.close();
    inbox.close();
    client.close();
    pool.close();
  }

  /** Fails by chance, either before its commit or between the commit and the acknowledgement. */
  private void consume(Message message) throws Exception {
    Mood mood = Mood.draw(random);
    boolean commits = mood == Mood.TAKE || random.nextBoolean();
    Mood outcome = Mood.FAIL;
    try {
      inbox.once(
          sink.name(),
          message.id(),
          connection -> {
            insert(connection, "effect", Payload.number(message.body()));
            if (!commits) {
              throw new SQLException("failing on purpose, before the commit");
            }
          });
      outcome = mood;
    } finally {
      recorder.add(new Attempt(sink, message.id(), message.body(), "", outcome).arrival(0));
    }
    if (outcome != Mood.TAKE) {
      throw new IOException("failing on purpose, after the commit");
    }
  }

  private static void insert(Connection connection, String table, int number) throws SQLException {
    try (var insert = connection.prepareStatement("insert into " + table + " values (?)")) {
      insert.setInt(1, number);
      insert.executeUpdate();
    }
  }

  private Map<Integer, Integer> count(String table) throws SQLException {
    Map<Integer, Integer> counts = new HashMap<>();
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("select number from " + table)) {
      while (rows.next()) {
        counts.merge(rows.getInt(1), 1, Integer::sum);
      }
    }
    return counts;
  }

  private static HikariDataSource pool(Database database) {
    var config = new HikariConfig();
    config.setJdbcUrl(database.url());
    config.setUsername(database.user());
    config.setPassword(database.password());
    config.setMaximumPoolSize(8);
    return new HikariDataSource(config);
  }
}
