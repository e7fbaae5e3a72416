package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.App;

/**
 * An app's settings.
 *
 * @param configVersion the latest version of the app or of anything set up in it
 * @param prunedVersion the latest deletion that is no longer on record; a reader that is behind it
 *     must read all subscriptions again
 */
public record AppRow(
    long id,
    String name,
    App.Settings settings,
    long version,
    long configVersion,
    long prunedVersion) {
  public static final long DEFAULT_ID = 1;
}
