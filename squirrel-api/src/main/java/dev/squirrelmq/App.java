package dev.squirrelmq;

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
   */
  public record Settings(
      @Nullable Double ratePerSecond,
      @Nullable Long maxPending,
      @Nullable Integer maxSubscriptions) {
    public static final Settings UNLIMITED = new Settings(null, null, null);

    public Settings {
      Rules.rate(ratePerSecond);
      Rules.range("maxPending", maxPending, 0, Long.MAX_VALUE);
      Rules.range("maxSubscriptions", maxSubscriptions, 0, Integer.MAX_VALUE);
    }
  }
}
