package dev.squirrelmq.engine.tx;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.spi.store.Keyed;
import dev.squirrelmq.engine.spi.store.KeyedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one table that a transaction works on. They are read together, changed in memory and
 * written together, so the number of statements does not grow with the batch.
 */
public final class RowCache<K, R extends Keyed<K>> {
  private final KeyedTable<K, R> table;
  private final Map<K, Slot<K, R>> slots = new HashMap<>();
  private final List<K> expected = new ArrayList<>();
  private final List<Slot<K, R>> dirty = new ArrayList<>();

  private long changeCount;

  RowCache(KeyedTable<K, R> table) {
    this.table = table;
  }

  /** Adds a row to the next read, so that one statement reads many rows. */
  public void expect(K key) {
    expected.add(key);
  }

  public @Nullable R get(K key) {
    if (!slots.containsKey(key)) {
      expected.add(key);
      readExpected(List.of(this));
    }
    return requireNonNull(slots.get(key)).row;
  }

  /** How many rows are in memory. */
  public int size() {
    return slots.size();
  }

  /** Takes note of rows that a query has just returned. */
  public List<R> found(List<R> rows) {
    for (R row : rows) {
      slots.putIfAbsent(row.key(), new Slot<>(row.key(), row));
    }
    return rows;
  }

  /** Replaces a row that has been read, or adds one that is known to be new; null removes it. */
  public @Nullable R set(K key, @Nullable R row) {
    Slot<K, R> slot = slots.computeIfAbsent(key, absent -> new Slot<>(absent, null));
    changeCount++;
    R before = slot.row;
    slot.row = row;
    if (!slot.dirty) {
      slot.dirty = true;
      dirty.add(slot);
    }
    return before;
  }

  /** Takes note of a change that the caller writes by other means. */
  void written(R row) {
    changeCount++;
    slots.put(row.key(), new Slot<>(row.key(), row));
  }

  /** Whether a row that has been set is still to be added to the table. */
  boolean isUnwritten(K key) {
    Slot<K, R> slot = slots.get(key);
    return slot != null && !slot.stored;
  }

  /** Hands over all changes but the new rows that are picked, and returns those. */
  List<R> drainExcept(WriteSet.Rows<K, R> changes, Predicate<R> picked) {
    List<Slot<K, R>> held = new ArrayList<>();
    dirty.removeIf(
        slot -> !slot.stored && slot.row != null && picked.test(slot.row) && held.add(slot));
    drainTo(changes);
    dirty.addAll(held);
    return held.stream().map(slot -> requireNonNull(slot.row)).toList();
  }

  /** Hands over the changes so far, which count as written from now on. */
  void drainTo(WriteSet.Rows<K, R> changes) {
    for (Slot<K, R> slot : dirty) {
      if (slot.row != null) {
        (slot.stored ? changes.updated : changes.added).add(slot.row);
      } else if (slot.stored) {
        changes.removed.add(slot.key);
      }
      slot.stored = slot.row != null;
      slot.dirty = false;
    }
    dirty.clear();
  }

  /** Forgets all rows, which must have been flushed. */
  void forget() {
    slots.clear();
  }

  long changeCount() {
    return changeCount;
  }

  /** Reads the expected rows of several caches of one table with one statement. */
  static <K, R extends Keyed<K>> void readExpected(List<RowCache<K, R>> caches) {
    // A caller may name a row of another app, so two caches may expect the same key.
    Map<K, List<Slot<K, R>>> unread = new LinkedHashMap<>();
    for (RowCache<K, R> cache : caches) {
      for (K key : cache.expected) {
        Slot<K, R> slot = new Slot<>(key, null);
        if (cache.slots.putIfAbsent(key, slot) == null) {
          unread.computeIfAbsent(key, first -> new ArrayList<>(1)).add(slot);
        }
      }
      cache.expected.clear();
    }
    if (unread.isEmpty()) {
      return;
    }
    for (R row : caches.get(0).table.find(unread.keySet())) {
      for (Slot<K, R> slot : requireNonNull(unread.get(row.key()))) {
        slot.row = row;
        slot.stored = true;
      }
    }
  }

  private static final class Slot<K, R> {
    final K key;
    @Nullable R row;
    boolean stored;
    boolean dirty;

    Slot(K key, @Nullable R storedRow) {
      this.key = key;
      this.row = storedRow;
      this.stored = storedRow != null;
    }
  }
}
