package dev.squirrelmq.engine.tx;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.spi.store.Keyed;
import dev.squirrelmq.engine.spi.store.KeyedTable;
import java.util.ArrayList;
import java.util.HashMap;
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
      readExpected();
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

  /** Takes note of a change that has been made in the table itself. */
  void written(R row) {
    changeCount++;
    slots.put(row.key(), new Slot<>(row.key(), row));
  }

  /** Whether a row that has been set is still to be added to the table. */
  boolean isUnwritten(K key) {
    Slot<K, R> slot = slots.get(key);
    return slot != null && !slot.stored;
  }

  /** Writes all changes but the new rows that are picked, and returns those. */
  List<R> flushExcept(Predicate<R> picked) {
    List<Slot<K, R>> held = new ArrayList<>();
    dirty.removeIf(
        slot -> !slot.stored && slot.row != null && picked.test(slot.row) && held.add(slot));
    flush();
    dirty.addAll(held);
    return held.stream().map(slot -> requireNonNull(slot.row)).toList();
  }

  void flush() {
    if (dirty.isEmpty()) {
      return;
    }
    List<R> added = new ArrayList<>();
    List<R> updated = new ArrayList<>();
    List<K> removed = new ArrayList<>();
    for (Slot<K, R> slot : dirty) {
      if (slot.row != null) {
        (slot.stored ? updated : added).add(slot.row);
      } else if (slot.stored) {
        removed.add(slot.key);
      }
      slot.stored = slot.row != null;
      slot.dirty = false;
    }
    dirty.clear();
    table.remove(removed);
    table.update(updated);
    table.add(added);
  }

  /** Forgets all rows, which must have been flushed. */
  void forget() {
    slots.clear();
  }

  long changeCount() {
    return changeCount;
  }

  void readExpected() {
    if (expected.isEmpty()) {
      return;
    }
    List<K> unread = new ArrayList<>();
    for (K key : expected) {
      if (slots.putIfAbsent(key, new Slot<>(key, null)) == null) {
        unread.add(key);
      }
    }
    expected.clear();
    table.find(unread).forEach(row -> slots.put(row.key(), new Slot<>(row.key(), row)));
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
