package dev.squirrelmq.engine.tx;

/**
 * A stream of jobs that keep their order, and that get a fair share of the writer.
 *
 * @param keyId the caller's key, or 0 for the engine's own flows
 */
record Flow(long appId, Kind kind, long keyId) {
  /** Whether the jobs come from outside, and so must be refused when too many are waiting. */
  boolean isCallers() {
    return kind == Kind.CALLS || kind == Kind.RECEIPTS;
  }

  /**
   * Whether the jobs can route, remove or reconfigure, which would disturb an unfinished fan-out.
   */
  boolean waitsForFanOut() {
    return kind == Kind.CALLS || kind == Kind.BACKGROUND;
  }

  enum Kind {
    /** A key's publishes and other changes. */
    CALLS,
    /** A key's acknowledgements, which must not wait behind its own publishes. */
    RECEIPTS,
    /** Outcomes and leases. */
    DELIVERY,
    /** Scheduled messages, expiry and retention. */
    BACKGROUND
  }
}
