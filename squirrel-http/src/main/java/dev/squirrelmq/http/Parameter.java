package dev.squirrelmq.http;

/** A query parameter or a request header, as a route declares it. */
record Parameter(String name, Class<?> type, String description) {
  static final Parameter LIMIT =
      new Parameter("limit", Integer.class, "Items at most: 1 to 1000, 100 by default.");
  static final Parameter CURSOR =
      new Parameter("cursor", String.class, "The `next` of the page before.");
}
