package dev.squirrelmq.engine.spi.store;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/**
 * Snapshots of running totals. A series is an app or a subscription, and is known by that id.
 *
 * <p>A series gets a snapshot before its first change in a minute, and in an hour. So its totals at
 * any full minute are those of its next snapshot, or the present totals if there is no later
 * snapshot.
 */
public interface HistoryTable {
  /** Takes snapshots of subscriptions' counters. A snapshot that exists already stays. */
  void snapshotSubscriptions(List<Slot> slots);

  /** The same for apps, each with the number of messages that it has published so far. */
  void snapshotApps(Map<Slot, Long> published);

  Totals ofSubscription(long subscriptionId);

  /** Includes what the app's deleted subscriptions have counted. */
  Totals ofApp(long appId);

  /** The snapshots from {@code from} to before {@code to}, and the first after those, by time. */
  NavigableMap<Long, Totals> snapshots(long seriesId, Span span, long from, long to);

  /** The apps that have such a snapshot from before a time. */
  List<Long> appsWith(Span span, long before);

  /** The subscriptions that have such a snapshot from before a time. */
  List<Long> subscriptionsWith(Span span, long before);

  void remove(long seriesId, Span span, long before);

  /** Removes the snapshots of a few of an app's subscriptions, and says whether there were any. */
  boolean removeSomeOf(long appId);

  /** How often a series gets a snapshot while it changes. */
  enum Span {
    MINUTE(1),
    HOUR(60);

    private final int minutes;

    Span(int minutes) {
      this.minutes = minutes;
    }

    public int minutes() {
      return minutes;
    }

    public long millis() {
      return minutes * 60_000L;
    }

    public long startOf(long time) {
      return time - Math.floorMod(time, millis());
    }
  }

  /** The place of one snapshot. */
  record Slot(long seriesId, Span span, long startedAt) {}

  /** The last two are present counts, and the others count up. */
  record Totals(
      long published, long delivered, long failed, long died, long pending, long unscreened) {
    public static final Totals ZERO = new Totals(0, 0, 0, 0, 0, 0);

    public Totals plus(Totals other) {
      return new Totals(
          published + other.published,
          delivered + other.delivered,
          failed + other.failed,
          died + other.died,
          pending + other.pending,
          unscreened + other.unscreened);
    }
  }
}
