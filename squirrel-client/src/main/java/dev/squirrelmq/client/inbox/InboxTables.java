package dev.squirrelmq.client.inbox;

import dev.squirrelmq.client.jdbc.Database;
import dev.squirrelmq.client.jdbc.DatabaseException;
import dev.squirrelmq.client.jdbc.DatabaseKind;
import dev.squirrelmq.client.jdbc.Databases;
import dev.squirrelmq.client.jdbc.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The inbox's tables. A mark goes into the schema that its transaction works in. */
final class InboxTables {
  private final Databases databases;
  private final boolean createTables;
  private final Map<Schema, InboxTable> tables = new ConcurrentHashMap<>();

  /**
   * Only the primary database gets its table now. The application may never write to the others.
   */
  InboxTables(Databases databases, boolean createTables) {
    this.databases = databases;
    this.createTables = createTables;
    Database primary = databases.primary();
    try {
      if (primary != null && !primary.isSharded()) {
        Table.requireDurableCommits(primary);
        String found = Table.INBOX.find(primary);
        String name = found == null && createTables ? Table.INBOX.create(primary) : found;
        if (name != null) {
          DatabaseKind dialect = primary.transaction(DatabaseKind::of);
          tables.put(new Schema(primary, null), new InboxTable(name, dialect, primary));
        }
      }
    } catch (SQLException e) {
      throw new DatabaseException("cannot use the table squirrel_inbox", e);
    }
  }

  /** The tables that this instance has used, in databases that are still listed. */
  Collection<InboxTable> all() {
    List<Database> listed = databases.refresh();
    tables.keySet().removeIf(schema -> !listed.contains(schema.database()));
    return tables.values().stream().distinct().toList();
  }

  /** The connection's table, which is created if it is missing. */
  InboxTable require(Connection connection, @Nullable DataSource origin) throws SQLException {
    Database database = databases.require(connection, origin);
    DatabaseKind dialect = DatabaseKind.of(connection);
    Schema schema = new Schema(database, dialect.currentSchema(connection));
    InboxTable table = tables.get(schema);
    if (table == null) {
      Table.requireDurableCommits(database);
      String name = Table.INBOX.find(connection);
      if (name == null && !createTables) {
        throw Table.INBOX.missingIn(database);
      }
      name = name == null ? Table.INBOX.create(database, schema.name()) : name;
      table = new InboxTable(name, dialect, database);
      tables.put(schema, table);
    }
    return table;
  }

  private record Schema(Database database, @Nullable String name) {}
}
