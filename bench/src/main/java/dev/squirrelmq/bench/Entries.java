package dev.squirrelmq.bench;

import java.util.ArrayList;
import java.util.List;

/** One trial's contenders in a {@link Heat}, and their laps. */
final class Entries {
  private final List<Entry> all = new ArrayList<>();
  private final List<Runnable> afterwards = new ArrayList<>();

  private record Entry(Figure figure, Meter meter, Contender contender, List<Lap> laps) {}

  void add(Figure figure, Meter meter, Contender contender) {
    all.add(new Entry(figure, meter, contender, new ArrayList<>()));
  }

  /** Adds a measurement of the state that the last turn leaves. */
  void afterwards(Runnable measurement) {
    afterwards.add(measurement);
  }

  void lineUp() throws Exception {
    for (Entry entry : all) {
      entry.contender().lineUp();
    }
  }

  /** Turns that do not count. */
  void rehearse() throws Exception {
    for (Entry entry : all) {
      entry.contender().takeTurn();
    }
  }

  void takeTurns() throws InterruptedException {
    for (Entry entry : all) {
      entry.laps().add(entry.contender().takeTurn());
    }
  }

  void retire() throws InterruptedException {
    for (Entry entry : all) {
      entry.contender().retire();
      entry.meter().record(entry.figure(), entry.laps());
    }
    afterwards.forEach(Runnable::run);
  }
}
