package dev.squirrelmq.rabbitmq;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A body that is too large to be accepted, in a temporary file on its way to being set aside. */
final class Spool {
  private static final Logger log = LoggerFactory.getLogger(Spool.class);

  private final long size;
  private final FileChannel file;

  Spool(long size) throws IOException {
    this.size = size;
    this.file =
        FileChannel.open(Files.createTempFile("squirrel-", ".body"), READ, WRITE, DELETE_ON_CLOSE);
  }

  long size() {
    return size;
  }

  /** Adds the next part, and says whether the body is now whole. */
  boolean append(byte[] part) throws IOException {
    ByteBuffer rest = ByteBuffer.wrap(part);
    while (rest.hasRemaining()) {
      file.write(rest);
    }
    return file.position() >= size;
  }

  byte[] read(long from, int most) throws IOException {
    ByteBuffer part = ByteBuffer.allocate((int) Math.min(most, size - from));
    while (part.hasRemaining()) {
      if (file.read(part, from + part.position()) < 0) {
        throw new EOFException("a body's temporary file was cut short");
      }
    }
    return part.array();
  }

  static void discard(@Nullable Spool spool) {
    try {
      if (spool != null) {
        spool.file.close();
      }
    } catch (IOException e) {
      log.debug("A temporary file did not close cleanly", e);
    }
  }
}
