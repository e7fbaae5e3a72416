package dev.squirrelmq.bench.load;

/** An HTTP request or reply. Both parts hold one character per byte. */
record Frame(String head, String body) {
  private static final int STATUS = "HTTP/1.1 ".length();

  int status() {
    return Integer.parseInt(head, STATUS, STATUS + 3, 10);
  }

  IllegalStateException unexpected() {
    return new IllegalStateException("unexpected reply " + status() + " " + body);
  }
}
