package dev.squirrelmq.testbed;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A private MariaDB server. Its JDBC driver is the caller's to supply. */
public final class MariaDb extends DatabaseServer {
  private static @Nullable MariaDb shared;
  private final AtomicInteger databases = new AtomicInteger();

  private MariaDb() {
    super("mariadb");
  }

  /** One for the whole JVM. A test that stops or kills its server starts its own. */
  public static synchronized MariaDb shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  public static MariaDb start() {
    var mariaDb = new MariaDb();
    mariaDb.resume();
    return mariaDb;
  }

  @Override
  public Database newDatabase() {
    String name = "test" + databases.incrementAndGet();
    database("").execute("CREATE DATABASE " + name);
    return database(name);
  }

  @Override
  boolean isReady() {
    return Ports.accepts(port());
  }

  private Database database(String name) {
    return new Database("jdbc:mariadb://127.0.0.1:" + port() + "/" + name, "root", "");
  }
}
