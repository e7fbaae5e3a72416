package dev.squirrelmq.bench.load;

/** Traffic that flows until it is stopped. */
public interface Load {
  /**
   * How many deliveries a flood may run ahead of the receiver. Without a bound, publishing would
   * take processor time from delivery and pile up a backlog, and the rate could not be kept up.
   */
  int LEAD = 2000;

  /** Ends the traffic, waits for all that is owed, and fails if any is lost or repeated. */
  void finish() throws InterruptedException;
}
