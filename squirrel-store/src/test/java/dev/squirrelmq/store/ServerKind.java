package dev.squirrelmq.store;

import dev.squirrelmq.testbed.Database;

/** The databases that nodes can share. */
public enum ServerKind {
  POSTGRES,
  MYSQL,
  MARIADB;

  public Database newDatabase() {
    return switch (this) {
      case POSTGRES -> Databases.postgresDatabase();
      case MYSQL -> Databases.mySqlDatabase();
      case MARIADB -> Databases.mariaDbDatabase();
    };
  }
}
