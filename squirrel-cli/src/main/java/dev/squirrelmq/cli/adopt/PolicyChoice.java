package dev.squirrelmq.cli.adopt;

/** What to do about a queue that follows a policy of the user's. That policy is never changed. */
public enum PolicyChoice {
  /** Give the queue a policy of its own, with the same keys and the dead-letter exchange. */
  COPY,
  /** Leave the queue under that policy, so that its rejections do not come back. */
  KEEP
}
