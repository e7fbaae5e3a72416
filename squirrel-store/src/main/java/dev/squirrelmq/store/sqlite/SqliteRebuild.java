package dev.squirrelmq.store.sqlite;

import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.SqlSession;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one {@code VACUUM} that each file needs. It turns {@code auto_vacuum} on, without which a
 * file cannot shrink. It also drops the old copies of rows that version 0.1.0 left in free space,
 * which would outlast an erasure. It copies every page in use, and nothing else can write
 * meanwhile.
 */
final class SqliteRebuild {
  static final String ADVICE = "stop the node, and replace the file with a new backup of it";

  /** Takes effect with the next {@code VACUUM}. */
  static final String TURN_ON = "PRAGMA auto_vacuum = INCREMENTAL";

  private static final Logger LOG = LoggerFactory.getLogger(SqliteRebuild.class);
  private static final long MIB = 1024 * 1024;

  /** Delays one start by some seconds. */
  private static final long MOST_AT_START = 1024 * MIB;

  /** Holds the writer up once, for a fraction of a second. */
  private static final long MOST_BESIDE_TRAFFIC = 16 * MIB;

  /** The pages go into a temporary file, and from there into the log. */
  private static final int ROOM_PER_BYTE = 3;

  private SqliteRebuild() {}

  /** The node starts whether or not this succeeds. */
  static void atStart(Path path, DataSource connections) {
    try (SqlSession sql = SqlSession.open(connections, SqliteDialect.INSTANCE)) {
      FileSpace space = FileSpace.of(sql);
      if (space.rebuilt()) {
        return;
      }
      // A rebuild that was killed has left its pages in the log, which would take this one's room.
      sql.query("PRAGMA wal_checkpoint(TRUNCATE)", ResultRow::integer);
      if (!fits(path, space, MOST_AT_START)) {
        LOG.warn(
            "{} is too large, or its disk too full, to be rebuilt now, so it cannot shrink, and an erasure cannot clear it; {}",
            path,
            ADVICE);
      } else if (space.used() <= MOST_BESIDE_TRAFFIC) {
        run(sql);
      } else {
        LOG.info("Rebuilding the {} MiB of {}, which is needed once", space.used() / MIB, path);
        runOnDisk(sql, path);
      }
    } catch (StoreException e) {
      LOG.warn("{} could not be rebuilt, and stays as it was: {}", path, e.getMessage());
    }
  }

  static boolean isQuick(Path path, FileSpace space) {
    return fits(path, space, MOST_BESIDE_TRAFFIC);
  }

  static void run(SqlSession sql) {
    sql.execute(TURN_ON);
    sql.execute("VACUUM");
  }

  /** The copy would not fit into memory, and the system's temporary folder may be read-only. */
  private static void runOnDisk(SqlSession sql, Path path) {
    String folder = String.valueOf(path.getParent()).replace("'", "''");
    sql.execute("PRAGMA temp_store = FILE; PRAGMA temp_store_directory = '" + folder + "'");
    try {
      run(sql);
    } finally {
      sql.execute("PRAGMA temp_store_directory = ''");
    }
  }

  private static boolean fits(Path path, FileSpace space, long most) {
    return space.used() <= Math.min(most, path.toFile().getUsableSpace() / ROOM_PER_BYTE);
  }
}
