package dev.squirrelmq.testbed;

import java.util.Locale;

/**
 * A private server that a cluster can keep its store in. Black-box tests take the one that the
 * system property {@code database} names: {@code postgres} (the default), {@code mysql} or {@code
 * mariadb}.
 */
public abstract class DatabaseServer extends Server {
  DatabaseServer(String name, String... options) {
    super(name, 1, options);
  }

  /** The chosen kind's one server for the whole JVM. */
  public static DatabaseServer chosen() {
    return switch (choice()) {
      case POSTGRES -> Postgres.shared();
      case MYSQL -> MySql.shared();
      case MARIADB -> MariaDb.shared();
    };
  }

  /** A server of the chosen kind, for a test that stops or kills it. */
  public static DatabaseServer startChosen() {
    return switch (choice()) {
      case POSTGRES -> Postgres.start();
      case MYSQL -> MySql.start();
      case MARIADB -> MariaDb.start();
    };
  }

  /** A new, empty database. */
  public abstract Database newDatabase();

  private static Choice choice() {
    return Choice.valueOf(System.getProperty("database", "postgres").toUpperCase(Locale.ROOT));
  }

  private enum Choice {
    POSTGRES,
    MYSQL,
    MARIADB
  }
}
