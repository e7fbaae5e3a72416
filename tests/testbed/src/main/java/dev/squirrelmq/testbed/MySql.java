package dev.squirrelmq.testbed;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A private MySQL server. Its JDBC driver is the caller's to supply. */
public final class MySql extends Server {
  private static @Nullable MySql shared;
  private final AtomicInteger databases = new AtomicInteger();

  private MySql() {
    super("mysql", 1);
  }

  /** One for the whole JVM. */
  public static synchronized MySql shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  public static MySql start() {
    var server = new MySql();
    server.resume();
    return server;
  }

  /** A new, empty database. */
  public Database newDatabase() {
    String name = "test" + databases.incrementAndGet();
    database("").execute("CREATE DATABASE " + name);
    return database(name);
  }

  @Override
  boolean isReady() {
    return Ports.accepts(port()) && database("").answers();
  }

  private Database database(String name) {
    String url = "jdbc:mysql://127.0.0.1:" + port() + "/" + name + "?sslMode=DISABLED";
    return new Database(url, "root", "");
  }
}
