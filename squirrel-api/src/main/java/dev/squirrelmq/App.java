package dev.squirrelmq;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An isolated namespace: nothing crosses apps. */
public record App(String name, App.Settings settings, String version)
    implements Resource<App.Settings> {
  /** The app that always exists. */
  public static final String DEFAULT = "default";

  /**
   * An app's limits; null means none.
   *
   * @param maxPending scheduled messages plus pending deliveries, client keys' subscriptions aside
   * @param retention how long a finished message is kept; null for the node's setting
   */
  public record Settings(
      @Nullable Double ratePerSecond,
      @Nullable Long maxPending,
      @Nullable Integer maxSubscriptions,
      @Nullable Duration retention) {
    public static final Settings UNLIMITED = new Settings(null, null, null);

    public Settings {
      Rules.rate(ratePerSecond);
      Rules.range("maxPending", maxPending, 0, Long.MAX_VALUE);
      Rules.range("maxSubscriptions", maxSubscriptions, 0, Integer.MAX_VALUE);
      Rules.duration("retention", retention, Limits.SHORTEST_KEEPING, Limits.LONGEST_DELAY);
    }

    /** Limits, with the node's retention. */
    public Settings(
        @Nullable Double ratePerSecond,
        @Nullable Long maxPending,
        @Nullable Integer maxSubscriptions) {
      this(ratePerSecond, maxPending, maxSubscriptions, null);
    }
  }
}
