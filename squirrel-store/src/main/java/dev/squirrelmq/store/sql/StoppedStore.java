package dev.squirrelmq.store.sql;

import static java.util.Collections.nCopies;

import dev.squirrelmq.engine.spi.store.StoreException;
import java.sql.PreparedStatement;
import org.jspecify.annotations.Nullable;

/**
 * One side of a copy: a store in the present format, in an open transaction. No node runs on it,
 * and none can start until it is closed.
 */
public interface StoppedStore extends AutoCloseable {
  SqlSession sql();

  /** A statement that adds rows with these columns, which are separated by commas. */
  default BulkStatement insert(String table, String columns) {
    String values = String.join(", ", nCopies(columns.split(",", -1).length, "?"));
    String insert = "INSERT INTO %s (%s) VALUES (%s)".formatted(table, columns, values);
    return (session, rows, execution) -> {
      for (@Nullable Object[] row : rows) {
        session.bind(insert, row).addBatch();
      }
      PreparedStatement batch = session.prepare(insert);
      batch.executeBatch();
    };
  }

  default void commit() {
    sql().commit();
  }

  @Override
  default void close() {
    sql().close();
  }

  static StoreException missing(String place) {
    return new StoreException("there is no Squirrel database " + place, null, true);
  }

  static StoreException running(String server) {
    return new StoreException(
        "a node is running on the " + server + " database; stop it first", null, true);
  }
}
