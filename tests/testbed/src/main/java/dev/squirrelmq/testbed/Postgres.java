package dev.squirrelmq.testbed;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A private PostgreSQL server. */
public final class Postgres extends DatabaseServer {
  private static @Nullable Postgres shared;
  private static final AtomicInteger DATABASES = new AtomicInteger();
  private final String[] options;

  private Postgres(String... options) {
    super("postgres", options);
    this.options = options;
  }

  /** One for the whole JVM. A test that stops or kills its server starts its own. */
  public static synchronized Postgres shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** Starts one, with options for the postgres command, such as "-c", "fsync=off". */
  public static Postgres start(String... options) {
    var postgres = new Postgres(options);
    postgres.resume();
    return postgres;
  }

  /** Starts a read-only standby with the same options. */
  public Postgres startStandby() {
    var standby = new Postgres(options);
    standby.write("primary", String.valueOf(port()));
    standby.resume();
    return standby;
  }

  /** Waits until a standby has caught up and is the synchronous one. */
  public void awaitSynchronousStandby() {
    String query =
        "SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'sync' AND state = 'streaming'";
    Wait.until(() -> database("postgres").number(query) > 0, () -> "a synchronous standby");
  }

  /** Makes this standby a primary. */
  public void promote() {
    database("postgres").execute("SELECT pg_promote()");
  }

  @Override
  public Database newDatabase() {
    String name = "test" + DATABASES.incrementAndGet();
    database("postgres").execute("CREATE DATABASE " + name);
    return database(name);
  }

  @Override
  boolean isReady() {
    return Ports.accepts(port()) && database("postgres").answers();
  }

  /** TERM would wait for every client to leave. */
  @Override
  String stopSignal() {
    return "INT";
  }

  /** KILL would leave its shared memory behind. */
  @Override
  String lastSignal() {
    return "QUIT";
  }

  private Database database(String name) {
    return new Database("jdbc:postgresql://127.0.0.1:" + port() + "/" + name, "squirrel", "unused");
  }
}
