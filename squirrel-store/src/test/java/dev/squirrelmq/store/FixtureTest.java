package dev.squirrelmq.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.Cleanup;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.Project;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Makes the fixtures of the present format, and checks that they open. With {@code
 * -Dfixtures=FOLDER} they are kept, to be committed when the format is released.
 */
class FixtureTest {
  private final Path folder =
      System.getProperty("fixtures") == null
          ? Cleanup.temporaryFolder("fixtures")
          : Project.path(System.getProperty("fixtures"));

  @Test
  void aFixtureOfSqliteOpens() throws IOException {
    Path file = Databases.sqliteFile();
    Properties handedOut = fill(Databases.sqlite(file));
    save("sqlite", handedOut);
    Path fixture =
        Files.copy(file, folder.resolve("sqlite.db"), StandardCopyOption.REPLACE_EXISTING);

    ReleasedFormat.TWO.verify(
        Databases.sqlite(Files.copy(fixture, Databases.sqliteFile())), handedOut);
  }

  @Test
  @Tag("servers")
  void aFixtureOfPostgresOpens() throws IOException {
    Database original = Databases.postgresDatabase();
    Properties handedOut = fill(Databases.server(original));
    save("postgresql", handedOut);
    Path fixture = Files.writeString(folder.resolve("postgresql.sql"), dumpPostgres(original));

    ReleasedFormat.TWO.verify(
        Databases.server(Databases.postgresFrom(Files.readString(fixture))), handedOut);
  }

  @Test
  @Tag("servers")
  void aFixtureOfMySqlOpens() throws IOException, SQLException {
    Database original = Databases.mySqlDatabase();
    Properties handedOut = fill(Databases.server(original));
    save("mysql", handedOut);
    Path fixture = Files.writeString(folder.resolve("mysql.sql"), dumpMySql(original));

    ReleasedFormat.TWO.verify(
        Databases.server(Databases.mySqlFrom(Files.readString(fixture))), handedOut);
  }

  private static Properties fill(Function<InstantSource, Store> opener) {
    Properties handedOut = SampleData.fill(opener);
    SampleAdditions.fill(opener, handedOut);
    return handedOut;
  }

  private void save(String name, Properties handedOut) throws IOException {
    Files.createDirectories(folder);
    try (Writer file = Files.newBufferedWriter(folder.resolve(name + ".properties"), UTF_8)) {
      handedOut.store(file, "What was handed out when the fixture was made.");
    }
  }

  /** Without psql's own commands and the session's settings, so that JDBC can run it anywhere. */
  private static String dumpPostgres(Database database) {
    String bin =
        ChildProcess.run(
            new ProcessBuilder(Project.path("bin/servers").toString(), "where", "postgres"));
    String uri = database.url().replace("jdbc:", "") + "?user=" + database.user();
    return ChildProcess.run(
            new ProcessBuilder(bin.strip() + "/pg_dump", "--inserts", "--no-owner", uri))
        .lines()
        .filter(line -> !line.matches("\\\\.*|--.*|SET .*|SELECT pg_catalog.set_config.*|"))
        .collect(Collectors.joining("\n", "", "\n"));
  }

  /** Text is written in hex, which means the same in every character set and SQL mode. */
  private static String dumpMySql(Database database) throws SQLException {
    StringBuilder dump = new StringBuilder();
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SET sql_mode = ''");
      for (List<Object> table : rows(statement, "SHOW TABLES")) {
        String name = table.get(0).toString();
        dump.append(rows(statement, "SHOW CREATE TABLE " + name).get(0).get(1)).append(";\n");
        for (List<Object> row : rows(statement, "SELECT * FROM " + name)) {
          var insert = new StringJoiner(", ", "INSERT INTO " + name + " VALUES (", ");\n");
          row.forEach(value -> insert.add(literal(value)));
          dump.append(insert);
        }
      }
    }
    return dump.toString();
  }

  private static String literal(Object value) {
    if (value instanceof byte[] bytes) {
      return "x'" + HexFormat.of().formatHex(bytes) + "'";
    }
    return value == null || value instanceof Number || value instanceof Boolean
        ? String.valueOf(value)
        : "'" + value + "'";
  }

  private static List<List<Object>> rows(Statement statement, String query) throws SQLException {
    try (ResultSet result = statement.executeQuery(query)) {
      List<List<Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getObject(i));
        }
        rows.add(row);
      }
      return rows;
    }
  }
}
