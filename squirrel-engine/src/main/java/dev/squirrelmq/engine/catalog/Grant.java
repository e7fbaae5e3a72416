package dev.squirrelmq.engine.catalog;

import dev.squirrelmq.Key;
import dev.squirrelmq.engine.spi.store.KeyRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A key with its permissions ready to be asked. */
public record Grant(KeyRow key, TopicTrie<String> publish, TopicTrie<String> subscribe) {
  static Grant of(KeyRow key) {
    return new Grant(
        key, TopicTrie.of(key.settings().publish()), TopicTrie.of(key.settings().subscribe()));
  }

  /** Stands in for a key that is not known: a client key that may do nothing. */
  public static Grant none(long appId, long keyId) {
    Key.Settings nothing = new Key.Settings(Key.Role.CLIENT, null, null, null, null, false);
    return of(new KeyRow(keyId, appId, "unknown", nothing, 0, 0, "", null, 0, true));
  }

  public boolean isClient() {
    return key.settings().role() == Key.Role.CLIENT;
  }

  public boolean isViewer() {
    return key.settings().role() == Key.Role.VIEWER;
  }

  public boolean allowsTenant(@Nullable String tenant) {
    List<String> tenants = key.settings().tenants();
    return tenants == null || (tenant != null && tenants.contains(tenant));
  }
}
