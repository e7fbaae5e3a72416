package dev.squirrelmq.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.testbed.Database;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Properties;
import java.util.function.Function;

/**
 * Stores written in format version 1, which hold the {@link SampleData}. The files never change:
 * every release must open them.
 */
final class FormatOne {

  private FormatOne() {}

  static byte[] read(String name) throws IOException {
    try (InputStream bytes = FormatOne.class.getResourceAsStream("/format-1/" + name)) {
      return bytes.readAllBytes();
    }
  }

  static Path sqliteFile() throws IOException {
    return Files.write(Databases.sqliteFile(), read("sqlite.db"));
  }

  static Database postgresDatabase() throws IOException {
    Database database = Databases.postgresDatabase();
    database.execute(new String(read("postgresql.sql"), UTF_8));
    return database;
  }

  static Properties handedOut(String madeOn) throws IOException {
    Properties handedOut = new Properties();
    handedOut.load(new StringReader(new String(read(madeOn + ".properties"), UTF_8)));
    return handedOut;
  }

  static void verify(Function<InstantSource, Store> opener, String madeOn) throws IOException {
    SampleData.verify(opener, handedOut(madeOn));
  }
}
