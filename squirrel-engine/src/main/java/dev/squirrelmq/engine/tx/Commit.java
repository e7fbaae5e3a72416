package dev.squirrelmq.engine.tx;

import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import java.util.Collection;

/**
 * What a transaction did to one app.
 *
 * @param reconfigured whether anything that is set up changed
 * @param scheduledAt the earliest due time that was given to a scheduled message
 */
public record Commit(
    AppView app,
    boolean reconfigured,
    boolean deleted,
    long published,
    long scheduledAt,
    Collection<SubscriptionChanges> allChanges) {
  void install(Catalog catalog) {
    if (deleted) {
      catalog.remove(app.id());
    } else if (!app.equals(catalog.app(app.id()))) {
      catalog.install(app);
    }
  }
}
