package dev.squirrelmq;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Named things that are set up once and then used: apps, keys, subscriptions and sources.
 *
 * @param <S> what can be set
 * @param <R> the settings together with what is read-only
 */
public interface Resources<S, R extends Resource<S>> {
  /**
   * Creates the resource, or replaces its settings.
   *
   * @param ifVersion the version that it must have now, {@code *} for any, {@code none} if it must
   *     not exist yet, or null for no condition
   */
  Saved<R> put(String name, S settings, @Nullable String ifVersion);

  default R put(String name, S settings) {
    return put(name, settings, null).resource();
  }

  /** Changes the present settings, and tries again if someone else changed them meanwhile. */
  default R update(String name, UnaryOperator<S> change) {
    for (int triesLeft = 50; ; triesLeft--) {
      R present = get(name);
      try {
        return put(name, change.apply(present.settings()), present.version()).resource();
      } catch (SquirrelException.Outdated e) {
        if (triesLeft == 0) {
          throw e;
        }
      }
    }
  }

  R get(String name);

  /** In the order of their names. */
  Page<R> list(Paging paging);

  /**
   * Deletes the resource.
   *
   * @param force also if messages would go undelivered
   * @param ifVersion as for a put
   */
  void delete(String name, boolean force, @Nullable String ifVersion);

  default void delete(String name) {
    delete(name, false, null);
  }
}
