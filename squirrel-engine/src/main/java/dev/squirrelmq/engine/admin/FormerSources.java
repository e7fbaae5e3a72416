package dev.squirrelmq.engine.admin;

import dev.squirrelmq.Source;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * What sources were before they were changed or deleted, until the broker has undone it. They are
 * stored beside the others as {@code NAME~VERSION}, which no user can name, so that any node can
 * finish the work after any restart.
 */
public final class FormerSources {
  private static final char MARK = '~';

  private FormerSources() {}

  /** The app's sources without the former ones. */
  public static NavigableMap<String, Source> current(AppView app) {
    NavigableMap<String, Source> current = new TreeMap<>(app.sources());
    current.values().removeIf(FormerSources::isFormer);
    return current;
  }

  /** Under the names that they had, and the latest first. */
  public static List<Source> of(AppView app) {
    return app.sources().values().stream()
        .filter(FormerSources::isFormer)
        .map(stored -> named(stored.name().substring(0, stored.name().indexOf(MARK)), stored))
        .sorted(Comparator.comparingLong(former -> -Long.parseLong(former.version())))
        .toList();
  }

  /** Says whether it was still there. */
  public static boolean forget(AppTransaction tx, Source former) {
    boolean present = tx.app().sources().containsKey(storedName(former));
    if (present) {
      tx.reconfigure(
          (tables, version) -> tables.sources().remove(tx.app().id(), storedName(former)));
    }
    return present;
  }

  static void remember(Tables tables, long appId, Source source) {
    tables.sources().put(appId, named(storedName(source), source));
  }

  private static boolean isFormer(Source stored) {
    return stored.name().indexOf(MARK) >= 0;
  }

  private static String storedName(Source source) {
    return source.name() + MARK + source.version();
  }

  private static Source named(String name, Source source) {
    return new Source(name, source.settings(), source.version());
  }
}
