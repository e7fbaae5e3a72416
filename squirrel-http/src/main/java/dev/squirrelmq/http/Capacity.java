package dev.squirrelmq.http;

/** The memory and the threads that requests may use, shared by all event loops. */
final class Capacity implements AutoCloseable {
  private static final int WAITING_CALLS = 1000;

  final int connections;
  final int handshakes;
  final long unfinishedHeadBytes;

  /** Open requests and their small bodies; apart, so that large bodies never crowd them out. */
  final Budget small;

  /** Large bodies that are being read, stored or written. */
  final Budget large;

  /** For calls that block on the store. */
  final FairPool calls = new FairPool("squirrel-http", 12, 6, WAITING_CALLS);

  /** For calls that work through a backlog, which may take minutes. */
  final FairPool bulk = new FairPool("squirrel-http-bulk", 16, 4, WAITING_CALLS / 10);

  /** For large or compressed bodies. Reading one briefly takes twice its size on top. */
  final FairPool parsing;

  Capacity(long heap, boolean tls) {
    long bounded = Math.min(heap, 2L << 30);
    connections = (int) (bounded / ((tls ? 64L : 16L) * 1024));
    handshakes = (int) (bounded / (128 * 1024));
    unfinishedHeadBytes = bounded / 256;
    small = new Budget(bounded / 8, bounded / 10);
    large = new Budget(bounded / 4, bounded / 8);
    int parsers = (int) Math.max(1, bounded / (512 << 20));
    parsing = new FairPool("squirrel-http-parse", parsers, parsers, WAITING_CALLS);
  }

  @Override
  public void close() {
    calls.close();
    bulk.close();
    parsing.close();
  }
}
