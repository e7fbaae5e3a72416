package dev.squirrelmq.spring.transaction;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A connection holder whose transaction spans the databases behind a router. */
public interface SpreadTransaction {
  /** Where an outbox row commits together with the writes so far. */
  Part partForOutbox() throws SQLException;

  /** The transaction's connection to one database, and the data source that it came from. */
  record Part(Connection connection, @Nullable DataSource origin) {}
}
