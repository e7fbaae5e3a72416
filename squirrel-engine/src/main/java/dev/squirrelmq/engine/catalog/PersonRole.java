package dev.squirrelmq.engine.catalog;

import dev.squirrelmq.Key;
import dev.squirrelmq.engine.spi.store.KeyRow;
import java.util.List;

/**
 * What a person who has signed in may do in an app, the strongest first. Except for the admin, a
 * person acts with a built-in key that every app has and that no list shows. Its id is stored with
 * what the person sets up, so the ids must never change.
 */
public enum PersonRole {
  ADMIN(0),
  OWNER(Long.MAX_VALUE - 1),
  VIEWER(Long.MAX_VALUE - 2),
  VIEWER_WITHOUT_BODIES(Long.MAX_VALUE - 3);

  static final List<Grant> BUILT_IN_KEYS =
      List.of(
          OWNER.key(Key.Settings.owner()),
          VIEWER.key(Key.Settings.viewer(true)),
          VIEWER_WITHOUT_BODIES.key(Key.Settings.viewer(false)));

  private final long keyId;

  PersonRole(long keyId) {
    this.keyId = keyId;
  }

  public long keyId() {
    return keyId;
  }

  private Grant key(Key.Settings settings) {
    return Grant.of(new KeyRow(keyId, 0, "console", settings, 0, 0, "", null, 0, false));
  }
}
