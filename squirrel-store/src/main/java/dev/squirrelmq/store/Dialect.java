package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.StoreException;
import java.sql.SQLException;
import java.util.Set;
import java.util.stream.Stream;

/** What differs between the databases, beyond their migrations. */
enum Dialect {
  SQLITE("") {
    /** ERROR, TOOBIG, CONSTRAINT, MISMATCH and RANGE. */
    @Override
    boolean isAboutStatement(SQLException e) {
      return Set.of(1, 18, 19, 20, 25).contains(e.getErrorCode());
    }
  },
  POSTGRESQL(" FOR NO KEY UPDATE") {
    /** Cardinality, data, constraint, syntax and limit errors. */
    @Override
    boolean isAboutStatement(SQLException e) {
      return e.getSQLState() != null
          && Stream.of("21", "22", "23", "42", "54").anyMatch(e.getSQLState()::startsWith);
    }
  };

  /** Locks the selected rows. SQLite has one writer, and needs none. */
  final String lockClause;

  Dialect(String lockClause) {
    this.lockClause = lockClause;
  }

  abstract boolean isAboutStatement(SQLException e);

  StoreException failure(SQLException e) {
    return new StoreException(String.valueOf(e.getMessage()), e, !isAboutStatement(e));
  }
}
