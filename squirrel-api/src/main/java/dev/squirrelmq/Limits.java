package dev.squirrelmq;

import java.time.Duration;

/** The fixed bounds of the API. */
public final class Limits {
  public static final int TOPIC_BYTES = 255;
  public static final int LABEL_BYTES = 255;
  public static final int HEADERS = 64;
  public static final int HEADER_BYTES = 16 * 1024;
  public static final int HEADER_NAME_BYTES = 255;

  /** Messages in a publish or a pull, and receipts in one call. */
  public static final int BATCH = 1000;

  public static final int BATCH_BYTES = 16 * 1024 * 1024;
  public static final int PAGE = 1000;

  /** Topic patterns of a subscription or a key, tenants of a key, and binding keys of a source. */
  public static final int PATTERNS = 1000;

  public static final int DEAD_GROUPS = 100;
  public static final int SELECTED_IDS = 10_000;
  public static final int SEARCH_TEXT_BYTES = 1024;
  public static final int CONCURRENCY = 10_000;
  public static final int CLIENT_SUBSCRIPTIONS = 100;

  /** Characters kept of an error or of a failing reply. */
  public static final int ERROR_LENGTH = 1024;

  public static final Duration SHORTEST_TIME = Duration.ofMillis(1);
  public static final Duration LONGEST_DELAY = Duration.ofDays(3653);
  public static final Duration SHORTEST_KEEPING = Duration.ofSeconds(1);
  public static final Duration LONGEST_WAIT = Duration.ofSeconds(60);
  public static final Duration LONGEST_LEASE = Duration.ofHours(12);

  /** The characters of an expression. */
  public static final int EXPRESSION_LENGTH = 4096;

  /** The body of a schedule, which every node keeps in memory. */
  public static final int SCHEDULE_BODY_BYTES = 16 * 1024;

  /** The most ticks that a schedule makes up for after an outage. */
  public static final int MISSED_TICKS = 1000;

  private Limits() {}
}
