package dev.squirrelmq.transactions;

import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.MySql;
import dev.squirrelmq.testbed.Postgres;
import javax.sql.DataSource;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;

/** Databases with one table, {@code entry}, that stands for the application's own. */
public final class Ledgers {
  public static final String DDL = "CREATE TABLE entry (note VARCHAR(100) NOT NULL)";

  private Ledgers() {}

  public static Database mysql() {
    return withTable(MySql.shared().newDatabase());
  }

  public static Database postgres() {
    return withTable(Postgres.shared().newDatabase());
  }

  public static void write(DataSource dataSource, String note) {
    new JdbcTemplate(dataSource).update("INSERT INTO entry (note) VALUES (?)", note);
  }

  public static long count(Database database, String note) {
    return database.number("SELECT COUNT(*) FROM entry WHERE note = '" + note + "'");
  }

  /** A pool on a database that {@link Service.Builder#database} has named. */
  public static HikariDataSource pool(Environment environment, String name) {
    String url = environment.getRequiredProperty("test.url." + name);
    return pool(new Database(url, environment.getProperty("test.user." + name), ""));
  }

  public static HikariDataSource pool(Database database) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(database.url());
    pool.setUsername(database.user());
    pool.setMinimumIdle(0);
    return pool;
  }

  private static Database withTable(Database database) {
    database.execute(DDL);
    return database;
  }
}
