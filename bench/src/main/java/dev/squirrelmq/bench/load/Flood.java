package dev.squirrelmq.bench.load;

/** As much traffic as is taken. It keeps its connections over a pause, and so stays warm. */
public interface Flood extends Load {
  /** Holds the traffic, waits for all that is owed, and fails if any is lost or repeated. */
  void pause() throws InterruptedException;

  void resume();
}
