package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.testbed.Cleanup;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.MariaDb;
import dev.squirrelmq.testbed.MySql;
import dev.squirrelmq.testbed.Postgres;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;

/** Empty databases for tests. */
public final class Databases {
  private Databases() {}

  public static Path sqliteFile() {
    return Cleanup.temporaryFolder("store").resolve("squirrel.db");
  }

  public static Function<InstantSource, Store> sqlite(Path file) {
    return clock -> Stores.sqlite(file, clock);
  }

  public static Function<InstantSource, Store> server(Database database) {
    return clock -> Stores.server(database.url(), database.user(), database.password(), clock);
  }

  static Database postgresDatabase() {
    return Postgres.shared().newDatabase();
  }

  static Database postgresFrom(String dump) {
    Database database = postgresDatabase();
    database.execute(dump);
    return database;
  }

  static Database mySqlFrom(String dump) {
    Database database = mySqlDatabase();
    new Database(database.url() + "?allowMultiQueries=true", database.user(), database.password())
        .execute(dump);
    return database;
  }

  /** On a server with awkward defaults, for a user who owns only this database. */
  public static Database mySqlDatabase() {
    Database root = MySql.shared().newDatabase();
    root.execute("SET GLOBAL sql_require_primary_key = ON");
    return awkward(root);
  }

  public static Database mariaDbDatabase() {
    Database root = MariaDb.shared().newDatabase();
    root.execute("SET GLOBAL innodb_force_primary_key = ON");
    return awkward(root);
  }

  private static Database awkward(Database root) {
    String name = root.url().replaceAll(".*/|\\?.*", "");
    List.of(
            """
            SET GLOBAL sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES,HIGH_NOT_PRECEDENCE,ONLY_FULL_GROUP_BY',
              GLOBAL time_zone = '+08:00', GLOBAL default_storage_engine = MyISAM,
              GLOBAL auto_increment_increment = 7, GLOBAL completion_type = 'CHAIN',
              GLOBAL max_allowed_packet = 16777216""",
            "SET GLOBAL TRANSACTION ISOLATION LEVEL SERIALIZABLE",
            "ALTER DATABASE " + name + " CHARACTER SET utf16",
            "CREATE USER " + name + "@'127.0.0.1' IDENTIFIED BY 'secret'",
            "GRANT ALL ON " + name + ".* TO " + name + "@'127.0.0.1'")
        .forEach(root::execute);
    String url = root.url().replaceFirst("\\?.*", "");
    return new Database(url, name, "secret");
  }
}
