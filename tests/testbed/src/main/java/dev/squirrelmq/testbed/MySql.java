package dev.squirrelmq.testbed;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A private MySQL server. Its JDBC driver is the caller's to supply. */
public final class MySql extends DatabaseServer {
  private static @Nullable MySql shared;
  private final AtomicInteger databases = new AtomicInteger();

  private MySql(String... options) {
    super("mysql", options);
  }

  /** One for the whole JVM. */
  public static synchronized MySql shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** Starts one, with options for mysqld. */
  public static MySql start(String... options) {
    var mySql = new MySql(options);
    mySql.resume();
    return mySql;
  }

  @Override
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
