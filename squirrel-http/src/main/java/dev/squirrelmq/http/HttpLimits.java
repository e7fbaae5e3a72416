package dev.squirrelmq.http;

import java.time.Duration;

/** The fixed bounds of HTTP itself. Those that follow the heap are in {@link HttpCapacity}. */
final class HttpLimits {
  static final int REQUEST_LINE_BYTES = 8 * 1024;

  /** Holds a message's 16 KiB of headers even if every byte of them is percent-encoded. */
  static final int HEADER_BYTES = 64 * 1024;

  static final int HEADERS = 256;

  /** For JSON that carries no messages. */
  static final int JSON_BYTES = 2 * 1024 * 1024;

  static final Duration IDLE_TIME = Duration.ofMinutes(5);

  /** How long headers may take, and how far a body may fall behind {@link #SLOWEST_RATE}. */
  static final Duration STALL_TIME = Duration.ofSeconds(30);

  /** In bytes a second. */
  static final int SLOWEST_RATE = 4 * 1024;

  private HttpLimits() {}
}
