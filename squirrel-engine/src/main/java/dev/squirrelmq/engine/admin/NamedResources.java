package dev.squirrelmq.engine.admin;

import dev.squirrelmq.Limits;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What apps, keys, subscriptions and sources have in common: versions, and lists by name. */
final class NamedResources {
  /** As a condition: nothing may have the name yet. */
  private static final String NO_VERSION = "none";

  private NamedResources() {}

  /**
   * Refuses a change whose condition does not hold; {@code present} is null if nothing is there.
   */
  static void requireVersion(@Nullable Object present, @Nullable String ifVersion) {
    if (NO_VERSION.equals(ifVersion)) {
      if (present != null) {
        throw new SquirrelException.Outdated("name-taken", "the name is in use already");
      }
    } else if (ifVersion != null
        && (present == null || !(ifVersion.equals("*") || ifVersion.equals(present.toString())))) {
      throw new SquirrelException.Outdated(
          "outdated",
          present == null
              ? "If-Match names a version, but nothing has that name"
              : "If-Match " + Rules.quote(ifVersion) + " is not the present version, " + present);
    }
  }

  static <V, R> Page<R> page(
      NavigableMap<String, V> byName,
      Paging paging,
      Predicate<V> visible,
      Function<List<V>, List<R>> view) {
    String cursor = paging.cursor();
    if (cursor != null) {
      Rules.name("cursor", cursor);
    }
    List<Map.Entry<String, V>> found =
        (cursor == null ? byName : byName.tailMap(cursor, false))
            .entrySet().stream()
                .filter(entry -> visible.test(entry.getValue()))
                .limit(paging.limit() + 1L)
                .toList();
    String next = found.size() > paging.limit() ? found.get(paging.limit() - 1).getKey() : null;
    return new Page<>(
        view.apply(found.stream().limit(paging.limit()).map(Map.Entry::getValue).toList()), next);
  }

  static <V> V find(Map<String, V> byName, String kind, String name) {
    V found = byName.get(name);
    if (found == null) {
      throw new SquirrelException.NotFound(
          kind + "-not-found", "there is no " + kind + " " + Rules.quote(name));
    }
    return found;
  }

  static void requireRoom(int present, int most, String kinds) {
    if (present >= most) {
      throw new SquirrelException.Forbidden(
          "too-many-" + kinds, "at most " + most + " " + kinds + " are allowed here");
    }
  }

  static void requireEmpty(boolean force, String what, long pending, long dead, long scheduled) {
    if (!force && pending + dead + scheduled > 0) {
      throw new SquirrelException.Conflict(
          "not-empty",
          what
              + " has "
              + pending
              + " pending and "
              + dead
              + " dead deliveries"
              + (scheduled > 0 ? " and " + scheduled + " scheduled messages" : "")
              + "; force=true deletes it all the same");
    }
  }

  static long graceEnd(@Nullable Duration grace, Duration byDefault, long now) {
    Rules.duration("grace", grace, Duration.ZERO, Limits.LONGEST_DELAY);
    return now + (grace == null ? byDefault : grace).toMillis();
  }

  /** The end of a rotation's grace, or null if it is over. */
  static @Nullable Instant graceUntil(long graceEnd, long now) {
    return graceEnd > now ? Instant.ofEpochMilli(graceEnd) : null;
  }
}
