package dev.squirrelmq.acceptance;

/** Locks on which tests with nodes of their own take turns: many starts at once starve the rest. */
final class Starts {
  static final String NODE = "starts a node";
  static final String CLUSTER = "starts a cluster";

  private Starts() {}
}
