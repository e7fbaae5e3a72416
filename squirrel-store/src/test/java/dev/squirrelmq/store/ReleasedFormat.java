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

/** The fixtures of each released format. The files never change: every release must open them. */
enum ReleasedFormat {
  ONE("/format-1/"),
  TWO("/format-2/");

  private final String folder;

  ReleasedFormat(String folder) {
    this.folder = folder;
  }

  byte[] read(String name) throws IOException {
    try (InputStream bytes = getClass().getResourceAsStream(folder + name)) {
      return bytes.readAllBytes();
    }
  }

  Path sqliteFile() throws IOException {
    return Files.write(Databases.sqliteFile(), read("sqlite.db"));
  }

  Database postgresDatabase() throws IOException {
    return Databases.postgresFrom(new String(read("postgresql.sql"), UTF_8));
  }

  Database mySqlDatabase() throws IOException {
    return Databases.mySqlFrom(new String(read("mysql.sql"), UTF_8));
  }

  Properties handedOut(String madeOn) throws IOException {
    Properties handedOut = new Properties();
    handedOut.load(new StringReader(new String(read(madeOn + ".properties"), UTF_8)));
    return handedOut;
  }

  void verify(Function<InstantSource, Store> opener, String madeOn) throws IOException {
    verify(opener, handedOut(madeOn));
  }

  void verify(Function<InstantSource, Store> opener, Properties handedOut) {
    if (this != ONE) {
      SampleAdditions.verify(opener, handedOut);
    }
    SampleData.verify(opener, handedOut);
  }
}
