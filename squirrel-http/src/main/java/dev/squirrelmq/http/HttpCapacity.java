package dev.squirrelmq.http;

/** The memory and the threads that requests may use, shared by all event loops. */
final class HttpCapacity implements AutoCloseable {
  private static final int WAITING_CALLS = 1000;

  final int connections;
  final int handshakes;
  final long unfinishedHeadBytes;

  /** Webhook requests whose signatures are not checked yet. */
  final long unverifiedBytes;

  /** Open requests and their small bodies. Large bodies cannot use up this budget. */
  final MemoryBudget small;

  /** Large bodies that are being read, stored or written. */
  final MemoryBudget large;

  /** For calls that block on the store. */
  final FairPool calls = new FairPool("squirrel-http", 12, 6, WAITING_CALLS);

  /** For calls that work through a backlog, which may take minutes. */
  final FairPool bulk = new FairPool("squirrel-http-bulk", 16, 4, WAITING_CALLS / 10);

  /** For large or compressed bodies. Reading one briefly takes twice its size on top. */
  final FairPool parsing;

  HttpCapacity(long heap, boolean tls) {
    long bounded = Math.min(heap, 2L << 30);
    connections = (int) (bounded / ((tls ? 64L : 16L) * 1024));
    handshakes = (int) (bounded / (128 * 1024));
    unfinishedHeadBytes = bounded / 256;
    unverifiedBytes = bounded / 16;
    small = new MemoryBudget(bounded / 8, bounded / 10);
    large = new MemoryBudget(bounded / 4, bounded / 8);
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
