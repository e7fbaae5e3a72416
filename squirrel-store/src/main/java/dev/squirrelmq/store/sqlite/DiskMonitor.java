package dev.squirrelmq.store.sqlite;

import java.nio.file.Path;
import org.slf4j.Logger;

/** Follows the room that is left for a database, and logs a filling disk before it is full. */
final class DiskMonitor {
  private static final long MIB = 1024 * 1024;
  private static final long LARGEST_RESERVE = 128 * MIB;
  private static final long LARGEST_WARNING_MARK = 10 * 1024 * MIB;

  private final Path database;
  private final Logger log;
  private volatile long room;
  private volatile boolean nearlyFull;

  /** The room at the latest warning, or Long.MAX_VALUE while there is enough room. */
  private long warnedAt = Long.MAX_VALUE;

  private boolean refusalLogged;

  DiskMonitor(Path database, Logger log) {
    this.database = database;
    this.log = log;
  }

  long room() {
    return room;
  }

  boolean nearlyFull() {
    return nearlyFull;
  }

  /**
   * Warns below a fifth of the disk, and again each time the room has halved. The room must grow by
   * a quarter past a mark to count as recovered, so that hovering at a mark does not flood the log.
   */
  void measured(long roomBytes, long diskBytes) {
    long reserve = Math.min(LARGEST_RESERVE, diskBytes / 4);
    long warningMark = Math.max(2 * reserve, Math.min(LARGEST_WARNING_MARK, diskBytes / 5));
    room = roomBytes;
    nearlyFull = roomBytes < reserve;
    if (nearlyFull && !refusalLogged) {
      refusalLogged = true;
      warnedAt = roomBytes;
      log.warn(
          "The disk of {} is nearly full, with {} MiB left: publishes are refused until there is room",
          database,
          roomBytes / MIB);
    } else if (refusalLogged && roomBytes > reserve + reserve / 4) {
      refusalLogged = false;
      log.info("The disk of {} has room for publishes again", database);
    } else if (!refusalLogged && roomBytes < warningMark && roomBytes <= warnedAt / 2) {
      warnedAt = roomBytes;
      log.warn(
          "The disk of {} is filling: {} MiB are left, and below {} MiB publishes are refused",
          database,
          roomBytes / MIB,
          reserve / MIB);
    } else if (roomBytes > warningMark + warningMark / 4) {
      warnedAt = Long.MAX_VALUE;
    }
  }
}
