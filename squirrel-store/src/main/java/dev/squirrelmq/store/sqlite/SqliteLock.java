package dev.squirrelmq.store.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.engine.spi.store.StoreException;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;

/**
 * Holds a database against other nodes, and keeps a short note in the lock file.
 *
 * <p>A process loses its lock on a file as soon as it closes any handle on that file. So a second
 * node in the same JVM must be refused before it opens the lock file. It first locks a guard file,
 * and the JVM refuses that lock by itself, whatever the class loader or the spelling of the path.
 * The note is not written through a channel, since an interrupt would close the channel.
 */
final class SqliteLock implements Closeable {
  private static final int LONGEST_NOTE = 256;

  private final RandomAccessFile guard;
  private final RandomAccessFile lock;

  private SqliteLock(RandomAccessFile guard, RandomAccessFile lock) {
    this.guard = guard;
    this.lock = lock;
  }

  static SqliteLock acquire(Path database) throws IOException {
    RandomAccessFile guard = locked(database, ".guard");
    try {
      return new SqliteLock(guard, locked(database, ".lock"));
    } catch (IOException | RuntimeException e) {
      guard.close();
      throw e;
    }
  }

  synchronized String note() throws IOException {
    byte[] note = new byte[(int) Math.min(lock.length(), LONGEST_NOTE)];
    lock.seek(0);
    lock.readFully(note);
    return new String(note, UTF_8);
  }

  /** Writes over the old note, which takes no new room on a full disk. */
  synchronized void note(String text) throws IOException {
    lock.seek(0);
    lock.write(text.getBytes(UTF_8));
    lock.setLength(lock.getFilePointer());
  }

  @Override
  public void close() throws IOException {
    try (guard) {
      lock.close();
    }
  }

  private static RandomAccessFile locked(Path database, String suffix) throws IOException {
    RandomAccessFile file = new RandomAccessFile(database + suffix, "rw");
    try {
      if (!tryLock(file)) {
        throw new StoreException(
            "the data folder " + database.getParent() + " is in use by another Squirrel",
            null,
            true);
      }
      return file;
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private static boolean tryLock(RandomAccessFile file) throws IOException {
    try {
      return file.getChannel().tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }
}
