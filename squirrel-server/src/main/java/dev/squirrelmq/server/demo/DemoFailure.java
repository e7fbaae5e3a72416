package dev.squirrelmq.server.demo;

/** Something that a story counts on did not happen. */
public final class DemoFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  DemoFailure(String message) {
    super(message);
  }
}
